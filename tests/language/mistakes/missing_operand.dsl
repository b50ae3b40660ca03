world Lamp:
    state n: 0..3 = 0
    action up: n = n +

#> missing_operand.dsl:3:23: error: expected a value, but found the end of the line
#>       action up: n = n +
#>                         ^
