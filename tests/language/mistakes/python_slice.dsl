const some = [1, 2, 3][1:2]

#> python_slice.dsl:1:25: error: there are no slices
#>   const some = [1, 2, 3][1:2]
#>                           ^
#>   hint: write `[t[i] for i in 1..2]`
