world W:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    state g: Guard = Guard(at: (0, 0), facing: east)
    action go: pass

#> record_with_colons.dsl:4:28: error: an argument is named with `=`
#>       state g: Guard = Guard(at: (0, 0), facing: east)
#>                              ^^^^^^^^^^
#>   hint: write `at = ...`
