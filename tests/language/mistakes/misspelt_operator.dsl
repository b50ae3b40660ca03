from std.operators import Induce2010

world Lamp:
    state b: bool[grid(2, 2)] = false
    action a: pass
    goal TValExist(b)

#> misspelt_operator.dsl:6:10: error: `TValExist` is not declared
#>       goal TValExist(b)
#>            ^^^^^^^^^
#>   hint: did you mean `TValExists`?
