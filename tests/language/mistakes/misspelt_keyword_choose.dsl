world Lamp:
    state n: 0..3 = 0
    action up:
        chose k in 0..3
        n = k

#> misspelt_keyword_choose.dsl:4:9: error: `chose` is not a keyword
#>           chose k in 0..3
#>           ^^^^^
#>   hint: did you mean `choose`?
