world W:
    type Cell = grid(2, 2)
    state body: list[Cell, 2] = [(0, 0)]
    action go: body = body[::-1]

#> slice_with_step.dsl:4:29: error: a slice takes no step
#>       action go: body = body[::-1]
#>                               ^
#>   hint: write `reversed(xs)`, or `[xs[2 * i] for i in 0..n]`
