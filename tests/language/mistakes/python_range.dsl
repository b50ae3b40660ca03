world Lamp:
    state n: 0..3 = 0
    action up:
        for i in range(3): n = i

#> python_range.dsl:4:18: error: `range` is not declared
#>           for i in range(3): n = i
#>                    ^^^^^
#>   hint: write a range as `1..n`, which includes both ends
