world Lamp:
    state n: 0..3 = 0
    action up: stpo

#> misspelt_keyword_stop.dsl:3:16: error: `stpo` is not declared
#>       action up: stpo
#>                  ^^^^
#>   hint: did you mean `stop`?
