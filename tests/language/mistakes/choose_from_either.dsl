world W:
    state n: 0..9 = 0
    action go:
        choose k in 1..3 if n > 0 else 4..6
        n = k

#> choose_from_either.dsl:4:35: error: this `if` tests each item
#>           choose k in 1..3 if n > 0 else 4..6
#>                                     ^^^^
#>   hint: put `(A if TEST else B)` in brackets
