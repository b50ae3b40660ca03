world W:
    type T = air | me | box
    state t: T[grid(3, 3)] = air
    state xs: list[0..5, 4] = []
    action go(d: Dir):
        if xs: xs = []

#> list_as_condition.dsl:6:12: error: expected bool, but `xs` is list[0..5, 4]
#>           if xs: xs = []
#>              ^^
#>   hint: write `len(xs) > 0`
