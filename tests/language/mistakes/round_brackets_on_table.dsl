world Lamp:
    type Cell = grid(3, 3)
    state me: Cell = (0, 0)
    state lit: bool[Cell] = true
    action a: pass
    sensor here = lit(me)

#> round_brackets_on_table.dsl:6:19: error: `lit` cannot be called
#>       sensor here = lit(me)
#>                     ^^^
#>   hint: a table is read with square brackets
