world Lamp:
    type Cell = grid(3, 3)
    state n: 0..3[Cell] = 0
    action up: pass

#> range_table_without_brackets.dsl:3:14: error: a range needs brackets here
#>       state n: 0..3[Cell] = 0
#>                ^^^^^^^^^^
#>   hint: write `(0..5)[Cell]` or `(0..5)?`
