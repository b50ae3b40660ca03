world Lamp:
    type Cell = grid(3, 3)
    state lit: bool[Cell] = true
    action a: pass
    goal lit

#> mask_as_condition.dsl:5:10: error: expected bool, but `lit` is Mask of Cell
#>       goal lit
#>            ^^^
#>   hint: `any(...)` asks whether a mask has a cell
