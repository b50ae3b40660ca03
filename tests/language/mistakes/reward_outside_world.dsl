from "reward_outside_world_too.dsl" import pay

world Shop:
    action sell: pay

#> reward_outside_world_too.dsl:1:10: error: `reward` belongs in a world
#>   def pay: reward 5
#>            ^^^^^^^^
#>   hint: move this procedure into the world
