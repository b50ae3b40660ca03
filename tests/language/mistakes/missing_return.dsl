operators Mine:
    op Big(m: Mask) -> bool:
        if count(m) > 3: return true

#> missing_return.dsl:2:8: error: `Big` can end without a `return`
#>       op Big(m: Mask) -> bool:
#>          ^^^
