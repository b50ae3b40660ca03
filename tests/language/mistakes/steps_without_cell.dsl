world W:
    type Cell = grid(2, 2)
    action go: pass
    sensor s = 2 * east

#> steps_without_cell.dsl:4:16: error: `*` cannot join int and Dir
#>       sensor s = 2 * east
#>                  ^^^^^^^^
#>   hint: several steps are added to a cell, as in `cell + 2 * d`
