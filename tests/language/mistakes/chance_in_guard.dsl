world W:
    state n: 0..9 = 0
    action go when chance(0.5): n = 1

#> chance_in_guard.dsl:3:20: error: `chance` belongs in an action or `start`, and not in a function, a `when` or a comprehension
#>       action go when chance(0.5): n = 1
#>                      ^^^^^^^^^^^
#>   hint: draw it in a statement, as in `let lucky = chance(0.5)`
