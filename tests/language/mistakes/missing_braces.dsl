from std.operators import Induce2010

world Lamp:
    type T = a "A" | b "B"
    state t: T[grid(2, 2)] = a
    action go: pass
    goal TValExists(Change(t))

#> missing_braces.dsl:7:21: error: write this as `Change{e}(...)`
#>       goal TValExists(Change(t))
#>                       ^^^^^^
