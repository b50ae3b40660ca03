world Lamp:
    state n: 0..3 = 0
    action up: n = random + 1

#> random_inside_expression.dsl:3:20: error: `random` cannot be used here
#>       action up: n = random + 1
#>                      ^^^^^^
#>   hint: `random` stands alone after the `=` of a variable with a type; or use `choose`
