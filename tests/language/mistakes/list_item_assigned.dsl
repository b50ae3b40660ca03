world Lift:
    state floor: 0..9 = 0
    action up:
        let stops = [1, 2]
        stops[0] = 3

#> list_item_assigned.dsl:5:9: error: a list's items cannot be assigned
#>           stops[0] = 3
#>           ^^^^^^^^
#>   hint: build a new list, or give the variable a table's type, such as `int[0..3]`
