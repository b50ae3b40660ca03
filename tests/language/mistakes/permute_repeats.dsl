world Lamp:
    state t: bool[0..3] = false
    action go: permute t by (0, 1), (1, 2)

#> permute_repeats.dsl:3:38: error: `1` is moved twice
#>       action go: permute t by (0, 1), (1, 2)
#>                                        ^
