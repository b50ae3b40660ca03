world W:
    type Cell = grid(2, 2)
    state xs: list[0..9, 2] = [1, 2, 3]
    action go: pass

#> list_too_long.dsl:3:31: error: this list has 3 items, but list[0..9, 2] holds at most 2
#>       state xs: list[0..9, 2] = [1, 2, 3]
#>                                 ^^^^^^^^^
