const root = 2 ** 0.5

#> power_of_float.dsl:1:19: error: an exponent is a whole number, but `0.5` is float
#>   const root = 2 ** 0.5
#>                     ^^^
