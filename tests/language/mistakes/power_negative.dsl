const half = 2 ** -1

#> power_negative.dsl:1:19: error: an exponent lies in 0..1023, but `-1` is -1
#>   const half = 2 ** -1
#>                     ^^
