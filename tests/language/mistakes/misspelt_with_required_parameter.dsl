world Maze(level: Map):
    type Cell = grid(level.rows, level.cols)
    const home = only(cells(level, "@"))
    state me: Cell = home
    action go(d: Dir): me += dd

#> misspelt_with_required_parameter.dsl:5:30: error: `dd` is not declared
#>       action go(d: Dir): me += dd
#>                                ^^
#>   hint: did you mean `d`?
