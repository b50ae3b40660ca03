world Lamp:
    state n: 0..3 = 0
    action up wehn n < 3: n += 1

#> misspelt_keyword_when.dsl:3:15: error: `wehn` is not a keyword
#>       action up wehn n < 3: n += 1
#>                 ^^^^
#>   hint: did you mean `when`?
