world W:
    state n: 0..9 = 0
    action go:
        if chance(85): n = 1

#> chance_in_percent.dsl:4:19: error: a chance lies between 0 and 1, but `85` is 85.0
#>           if chance(85): n = 1
#>                     ^^
