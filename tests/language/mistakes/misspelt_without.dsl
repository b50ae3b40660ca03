from std.operators import Induce2010

operators Mine extends Induce2010 without Clutser

#> misspelt_without.dsl:3:43: error: there is no operator `Clutser` to leave out
#>   operators Mine extends Induce2010 without Clutser
#>                                             ^^^^^^^
#>   hint: did you mean `Cluster`?
