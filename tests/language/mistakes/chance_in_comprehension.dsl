world W:
    state n: 0..9 = 0
    action go:
        n = count(chance(0.5) for i in 1..9)

#> chance_in_comprehension.dsl:4:19: error: `chance` belongs in an action or `start`, and not in a function, a `when` or a comprehension
#>           n = count(chance(0.5) for i in 1..9)
#>                     ^^^^^^^^^^^
#>   hint: draw it in a statement, as in `let lucky = chance(0.5)`
