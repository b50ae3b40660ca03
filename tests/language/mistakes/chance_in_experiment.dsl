experiment e:
    if chance(0.5): show 1

#> chance_in_experiment.dsl:2:8: error: `chance` belongs in an action or `start`, and not in a function, a `when` or a comprehension
#>       if chance(0.5): show 1
#>          ^^^^^^^^^^^
#>   hint: draw it in a statement, as in `let lucky = chance(0.5)`
