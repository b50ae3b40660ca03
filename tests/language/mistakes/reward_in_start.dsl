world Lamp:
    state n: 0..3 = 0
    start: reward 1
    action up: n = 1

#> reward_in_start.dsl:3:12: error: `reward` belongs in an action
#>       start: reward 1
#>              ^^^^^^^^
