world Lamp:
    state n: 0..3 = 0
    def down(k: int) = down(k - 1)
    action up: n = 1

#> recursion.dsl:3:24: error: `down` calls itself
#>       def down(k: int) = down(k - 1)
#>                          ^^^^^^^^^^^
#>   hint: there is no recursion, so that every step ends
