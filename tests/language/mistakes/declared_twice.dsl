world Lamp:
    state n: 0..3 = 0
    state n: bool = false
    action up: n = 1

#> declared_twice.dsl:3:11: error: `n` is already declared
#>       state n: bool = false
#>             ^
