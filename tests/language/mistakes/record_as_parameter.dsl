world W:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    action put(g: Guard): pass

#> record_as_parameter.dsl:4:19: error: this parameter takes plain values, but Guard has parts
#>       action put(g: Guard): pass
#>                     ^^^^^
