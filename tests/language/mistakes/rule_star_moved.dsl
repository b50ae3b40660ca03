world W:
    type T = air | me | box
    state t: T[grid(3, 3)] = air
    action go(d: Dir): rewrite t along d: me box* air -> air me box*

#> rule_star_moved.dsl:4:65: error: a `*` stands at the same place on both sides of the arrow
#>       action go(d: Dir): rewrite t along d: me box* air -> air me box*
#>                                                                   ^^^^
#>   hint: as in `me box box* air -> air me _* box`
