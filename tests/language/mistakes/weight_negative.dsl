world W:
    state n: 0..9 = 0
    action go:
        choose x in 0..1 by [2, -1]

#> weight_negative.dsl:4:29: error: a weight cannot be negative, but one is -1
#>           choose x in 0..1 by [2, -1]
#>                               ^^^^^^^
