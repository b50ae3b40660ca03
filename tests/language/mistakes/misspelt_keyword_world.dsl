wrold Lamp:
    state n: 0..3 = 0
    action up: n = 1

#> misspelt_keyword_world.dsl:1:1: error: `wrold` is not a keyword
#>   wrold Lamp:
#>   ^^^^^
#>   hint: did you mean `world`?
