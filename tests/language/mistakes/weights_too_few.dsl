world W:
    state n: 0..9 = 0
    action go:
        choose x in 0..2 by [1, 3]

#> weights_too_few.dsl:4:29: error: there are 3 items to choose from, but 2 weights
#>           choose x in 0..2 by [1, 3]
#>                               ^^^^^^
