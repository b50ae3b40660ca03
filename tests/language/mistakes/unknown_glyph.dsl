world Lamp:
    type T = a "A" | b "B"
    state t: T[grid(1, 2)] = "AB"
    action go: pass
    goal any(cells(t, "C"))

#> unknown_glyph.dsl:5:23: error: `"C"` is not a member of T
#>       goal any(cells(t, "C"))
#>                         ^^^
#>   hint: choose from: a, b
