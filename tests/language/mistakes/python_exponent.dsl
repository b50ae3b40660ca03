const rate = 1e3

#> python_exponent.dsl:1:15: error: a number is written as `2` or `0.5`
#>   const rate = 1e3
#>                 ^^
