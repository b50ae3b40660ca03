world W:
    type T = air | me | box
    state t: T[grid(3, 3)] = air
    state xs: list[0..5, 4] = []
    action go(d: Dir):
        reward count(xs)

#> count_of_numbers.dsl:6:22: error: expected tests, but `xs` holds 0..5
#>           reward count(xs)
#>                        ^^
#>   hint: test each, as in `x > 0 for x in xs`
