world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    action up: n = 1

#> action_twice.dsl:4:12: error: this world already has an action `up`
#>       action up: n = 1
#>              ^^
