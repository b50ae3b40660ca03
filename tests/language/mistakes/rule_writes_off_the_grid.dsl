world W:
    type T = air | rock
    state t: T[grid(3, 3)] = air
    action go(d: Dir): rewrite t along d: rock none -> air rock

#> rule_writes_off_the_grid.dsl:4:60: error: nothing can be written off the grid
#>       action go(d: Dir): rewrite t along d: rock none -> air rock
#>                                                              ^^^^
#>   hint: write `none`
