world Lamp:
    state n: 0..3 = 0
    def bump: n = 1
    action up: n = 1
    sensor s = bump

#> procedure_as_value.dsl:5:16: error: `bump` has statements and gives no value
#>       sensor s = bump
#>                  ^^^^
#>   hint: call it on a line of its own
