world W:
    type T = air | me | box
    state t: T[grid(3, 3)] = air
    state xs: list[0..5, 4] = []
    action go(d: Dir):
        reward xs.pop()

#> list_pop.dsl:6:19: error: list[0..5, 4] has no field `pop`
#>           reward xs.pop()
#>                     ^^^
#>   hint: read `xs[-1]`, and then write `xs = xs[:-1]`
