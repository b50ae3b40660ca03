world Lamp:
    state n: 0..3 = 0
    action up:
        for i in 3: n = 1

#> loop_over_number.dsl:4:18: error: a number is not a range
#>           for i in 3: n = 1
#>                    ^
#>   hint: write `1..3`
