world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor mid = n > 0 && n < 3

#> c_and.dsl:4:24: error: `&&` is not part of the language
#>       sensor mid = n > 0 && n < 3
#>                          ^^
#>   hint: write `and`
