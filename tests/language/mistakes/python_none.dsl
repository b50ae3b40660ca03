world Lamp:
    state n: (0..3)? = None
    action up: n = 1

#> python_none.dsl:2:24: error: `None` is not declared
#>       state n: (0..3)? = None
#>                          ^^^^
#>   hint: write `none`
