world Lamp:
    state n: 0..3 = 0
    const start_value = n + 1
    action up: n = 1

#> constant_reads_state.dsl:3:25: error: this must be a constant, but it depends on `n`
#>       const start_value = n + 1
#>                           ^^^^^
