world W:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    state g: Guard = ((0, 0), east)
    action go: pass

#> record_as_tuple.dsl:4:22: error: a record is made by the name of its type
#>       state g: Guard = ((0, 0), east)
#>                        ^^^^^^^^^^^^^^
#>   hint: write `Guard(at, facing)`
