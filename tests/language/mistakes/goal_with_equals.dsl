world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    goal = n == 3

#> goal_with_equals.dsl:4:10: error: `goal` takes no `=`
#>       goal = n == 3
#>            ^
#>   hint: write `goal TEST`
