world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    expect learn(Lamp).stop == "converge"

#> misspelt_stop_reason.dsl:7:32: error: `"converge"` is not a member of converged | trapped | nondeterministic | refuted | finished | exhausted | budget | interrupted
#>       expect learn(Lamp).stop == "converge"
#>                                  ^^^^^^^^^^
#>   hint: did you mean `converged`?
