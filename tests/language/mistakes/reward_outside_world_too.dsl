def pay: reward 5

#> reward_outside_world_too.dsl:1:10: error: `reward` belongs in an action
#>   def pay: reward 5
#>            ^^^^^^^^
