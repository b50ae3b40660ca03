world W:
    type Cell = grid(2, 2)
    state body: list[Cell, 2] = [(0, 0)]
    action go(c: Cell): body = c + body

#> list_plus_item.dsl:4:32: error: expected list[Cell], but `c` is Cell
#>       action go(c: Cell): body = c + body
#>                                  ^
#>   hint: a list of one item is `[c]`
