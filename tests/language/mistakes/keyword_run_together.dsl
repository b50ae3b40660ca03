world Lamp:
    state n: 0..3 = 0
    states m: bool = false
    action up: n = 1

#> keyword_run_together.dsl:3:5: error: `states` is not a keyword
#>       states m: bool = false
#>       ^^^^^^
#>   hint: did you mean `state`?
