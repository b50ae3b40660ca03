world W:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    state g: Guard = Guard((0, 0))
    action go: pass

#> record_missing_field.dsl:4:22: error: `Guard` needs an argument for `facing`
#>       state g: Guard = Guard((0, 0))
#>                        ^^^^^^^^^^^^^
