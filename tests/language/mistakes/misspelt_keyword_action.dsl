world Lamp:
    state n: 0..3 = 0
    actoin up: n = 1

#> misspelt_keyword_action.dsl:3:5: error: `actoin` is not a keyword
#>       actoin up: n = 1
#>       ^^^^^^
#>   hint: did you mean `action`?
