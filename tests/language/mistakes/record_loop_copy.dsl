world W:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    state gs: list[Guard, 2] = []
    action go:
        for g in gs: g.facing = west

#> record_loop_copy.dsl:6:22: error: `g` is a loop variable, so it cannot be assigned
#>           for g in gs: g.facing = west
#>                        ^
#>   hint: it is a copy; assign through the table or list, as in `xs[i].field = ...`
