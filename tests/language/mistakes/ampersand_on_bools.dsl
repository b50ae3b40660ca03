world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor mid = (n > 0) & (n < 3)

#> ampersand_on_bools.dsl:4:18: error: `&` cannot join bool and bool
#>       sensor mid = (n > 0) & (n < 3)
#>                    ^^^^^^^^^^^^^^^^^
#>   hint: `&` is for masks; for true and false write `and`
