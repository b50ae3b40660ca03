world W without go:
    action rest: pass

#> without_alone.dsl:1:9: error: `without` follows `extends`
#>   world W without go:
#>           ^^^^^^^
#>   hint: write `world B extends A without NAME:`
