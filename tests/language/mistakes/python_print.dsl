world Lamp:
    state n: 0..3 = 0
    action up: n = 1
    sensor full = n == 3

experiment trial:
    print(3)

#> python_print.dsl:7:5: error: `print` is not declared
#>       print(3)
#>       ^^^^^
#>   hint: an experiment prints with `show`
