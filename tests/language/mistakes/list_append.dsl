world W:
    type Cell = grid(2, 2)
    state body: list[Cell, 2] = [(0, 0)]
    action go(c: Cell): body.append(c)

#> list_append.dsl:4:30: error: list[Cell, 2] has no field `append`
#>       action go(c: Cell): body.append(c)
#>                                ^^^^^^
#>   hint: a list grows with `xs += [x]`
