world Lamp:
    state n: 0..3 = 0
    action up:
        if n == 0: n = 1
        else if n == 1: n = 2

#> c_else_if.dsl:5:14: error: `else if` is written `elif`
#>           else if n == 1: n = 2
#>                ^^
