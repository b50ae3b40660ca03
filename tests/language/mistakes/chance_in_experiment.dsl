experiment e:
    if chance(0.5): show 1

#> chance_in_experiment.dsl:2:8: error: `chance` belongs in `start` or an action
#>       if chance(0.5): show 1
#>          ^^^^^^^^^^^
