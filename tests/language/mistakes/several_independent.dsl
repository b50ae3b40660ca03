world Lamp:
    state on: bool = False
    state n: 0..3 = 0
    action up: m = 1
    action flip: on = n
    sensor s = onn

#> several_independent.dsl:2:22: error: `False` is not declared
#>       state on: bool = False
#>                        ^^^^^
#>   hint: write `false`
#>
#> several_independent.dsl:4:16: error: `m` is not declared
#>       action up: m = 1
#>                  ^
#>   hint: declare it with `state` or `let`
#>
#> several_independent.dsl:5:23: error: expected bool, but `n` is 0..3
#>       action flip: on = n
#>                         ^
#>   hint: compare it, as in `!= 0`
#>
#> several_independent.dsl:6:16: error: `onn` is not declared
#>       sensor s = onn
#>                  ^^^
#>   hint: did you mean `on`?
