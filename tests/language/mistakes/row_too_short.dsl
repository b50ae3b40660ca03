const board: int[grid(2, 2)] = [[1, 2], [3]]

#> row_too_short.dsl:1:41: error: each row of int[grid(2, 2)] lists 2 entries
#>   const board: int[grid(2, 2)] = [[1, 2], [3]]
#>                                           ^^^
