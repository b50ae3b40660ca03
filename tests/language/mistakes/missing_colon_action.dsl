world Lamp:
    state n: 0..3 = 0
    action up
        n = 1

#> missing_colon_action.dsl:3:14: error: a `:` is missing here
#>       action up
#>                ^
