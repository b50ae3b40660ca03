world Lamp:
    state n: (0..3)? = none
    action up: n = 1
    sensor empty = n is none

#> python_is.dsl:4:22: error: `is` cannot be used here
#>       sensor empty = n is none
#>                        ^^
#>   hint: compare with `==` or `!=`
