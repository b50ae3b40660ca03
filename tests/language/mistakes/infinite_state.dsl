world Lamp:
    state n: int = 0
    action up: n = 1

#> infinite_state.dsl:2:14: error: state must be finite, but int is not
#>       state n: int = 0
#>                ^^^
#>   hint: use a range such as `0..9`, or `mod 10`
