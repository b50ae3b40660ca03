world W:
    type T = air | me | box
    state t: T[grid(3, 3)] = air
    state xs: list[0..5, 4] = []
    action go(d: Dir):
        rewrite t along d: me box+ air -> air me box+

#> rule_with_plus.dsl:6:34: error: `+` cannot stand in a pattern
#>           rewrite t along d: me box+ air -> air me box+
#>                                    ^
#>   hint: a pattern holds names, numbers, glyphs, `_`, `(a | b)`, `a*` and `/`
