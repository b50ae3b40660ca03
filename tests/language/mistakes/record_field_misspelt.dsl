world W:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    state g: Guard = Guard((0, 0), east)
    action go: g.facng = west

#> record_field_misspelt.dsl:5:18: error: Guard has no field `facng`
#>       action go: g.facng = west
#>                    ^^^^^
#>   hint: did you mean `facing`?
