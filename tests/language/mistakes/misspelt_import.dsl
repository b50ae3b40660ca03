from std.operators import Induce2001

#> misspelt_import.dsl:1:27: error: std.operators has no `Induce2001`
#>   from std.operators import Induce2001
#>                             ^^^^^^^^^^
#>   hint: did you mean `Induce2010`?
