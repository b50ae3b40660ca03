operators Mine:
    op Size(m: Mask) -> bool = count(m)

#> operator_wrong_result.dsl:2:32: error: expected bool, but `count(m)` is int
#>       op Size(m: Mask) -> bool = count(m)
#>                                  ^^^^^^^^
#>   hint: compare it, as in `!= 0`
