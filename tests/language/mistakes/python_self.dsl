world Lamp:
    state n: 0..3 = 0
    action up: self.n = 1

#> python_self.dsl:3:16: error: `self` is not declared
#>       action up: self.n = 1
#>                  ^^^^
#>   hint: state variables are named on their own
