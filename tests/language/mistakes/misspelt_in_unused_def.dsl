world Lamp:
    state n: 0..3 = 0
    def twice(k: int) = kk * 2
    action up: n = 1

#> misspelt_in_unused_def.dsl:3:25: error: `kk` is not declared
#>       def twice(k: int) = kk * 2
#>                           ^^
#>   hint: did you mean `k`?
