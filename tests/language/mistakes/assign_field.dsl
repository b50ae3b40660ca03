world Lamp:
    type Cell = grid(3, 3)
    state me: Cell = (0, 0)
    action up: me.row = 0

#> assign_field.dsl:4:16: error: `me.row` cannot be assigned
#>       action up: me.row = 0
#>                  ^^^^^^
#>   hint: assign the whole cell
