world Lamp
    state n: 0..3 = 0
    action up: n = 1

#> missing_colon_world.dsl:1:11: error: a `:` is missing here
#>   world Lamp
#>             ^
