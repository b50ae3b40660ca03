world Lamp:
    type Cell = grid(3, 3)
    state me: Cell = (0, 0)
    action go: pass
    sensor top = me.rwo == 0

#> misspelt_cell_field.dsl:5:21: error: Cell has no field `rwo`
#>       sensor top = me.rwo == 0
#>                       ^^^
#>   hint: did you mean `row`?
