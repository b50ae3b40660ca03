world Lamp:
    state n: 0..3 = 0
action up: n = 1

#> indent_action_at_margin.dsl:3:1: error: `action` belongs in a world
#>   action up: n = 1
#>   ^^^^^^
#>   hint: check the indentation
