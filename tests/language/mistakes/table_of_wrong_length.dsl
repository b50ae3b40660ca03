world Lamp:
    state t: (0..9)[0..3] = [1, 2, 3]
    action a: pass

#> table_of_wrong_length.dsl:2:29: error: this list has 3 items, but (0..9)[0..3] needs 4
#>       state t: (0..9)[0..3] = [1, 2, 3]
#>                               ^^^^^^^^^
