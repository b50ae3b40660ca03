operators Mine:
    op Big(m: Mask) = count(m) > 3

#> missing_result_type.dsl:2:21: error: expected `->`, but found `=`
#>       op Big(m: Mask) = count(m) > 3
#>                       ^
