world W:
    type Cell = grid(2, 2)
    state body: list[Cell] = []
    action go: pass

#> list_without_length.dsl:3:17: error: state must be finite, but list[Cell] is not
#>       state body: list[Cell] = []
#>                   ^^^^^^^^^^
#>   hint: give its greatest length, as in `list[Cell, 10]`
