world W:
    type Cell = grid(2, 2)
    state g: record(at: Cell) = 0
    action go: pass

#> record_unnamed.dsl:3:14: error: a record needs a `type` line of its own
#>       state g: record(at: Cell) = 0
#>                ^^^^^^^^^^^^^^^^
#>   hint: write `type Guard = record(at: Cell, facing: Dir)`
