world W:
    type Cell = grid(2, 2)
    state body: list[Cell, 2] = [(0, 0)]
    action go: body[1:] = []

#> slice_assigned.dsl:4:16: error: `body[1:]` cannot be assigned
#>       action go: body[1:] = []
#>                  ^^^^^^^^
#>   hint: build the new list with `+`
