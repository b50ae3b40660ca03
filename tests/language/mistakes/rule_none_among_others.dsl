world W:
    type T = air | rock
    state t: T[grid(3, 3)] = air
    action go(d: Dir): rewrite t along d: rock (air | none) -> air _

#> rule_none_among_others.dsl:4:55: error: `none` lies off the grid, so it fills an outer row or column of a pattern
#>       action go(d: Dir): rewrite t along d: rock (air | none) -> air _
#>                                                         ^^^^
#>   hint: `a none -> b none` changes an `a` at the edge
