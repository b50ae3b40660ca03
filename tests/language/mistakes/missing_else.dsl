world Lamp:
    state n: 0..3 = 0
    action up: n = 1 if n == 0

#> missing_else.dsl:3:31: error: expected `else`, but found the end of the line
#>       action up: n = 1 if n == 0
#>                                 ^
