operators Mine:
    terminal Big(n: int) -> bool = n > 3

#> missing_fit.dsl:2:14: error: a `terminal` starts with a `fit` line
#>       terminal Big(n: int) -> bool = n > 3
#>                ^^^
#>   hint: or write `op`
