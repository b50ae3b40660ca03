from std.operator import Induce2010

#> misspelt_module.dsl:1:6: error: there is no module `std.operator`
#>   from std.operator import Induce2010
#>        ^^^^^^^^^^^^
#>   hint: did you mean `std.operators`?
