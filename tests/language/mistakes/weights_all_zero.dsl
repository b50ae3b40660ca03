world W:
    state n: 0..9 = 0
    action go:
        choose x in 0..1 by [0, 0]

#> weights_all_zero.dsl:4:29: error: every weight here is 0
#>           choose x in 0..1 by [0, 0]
#>                               ^^^^^^
