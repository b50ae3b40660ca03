world Lamp:
    type T = a | b
    state t: T[grid(2, 2)] = a
    action go: rewrite t along east: a b -> b

#> rewrite_lengths.dsl:4:45: error: this rule has 2 cells before the arrow but 1 after
#>       action go: rewrite t along east: a b -> b
#>                                               ^
