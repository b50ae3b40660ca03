from std.operators import Induce2010

operators Mine extends Induce2010:
    op CountTVal(m: Mask) -> int = 0

#> operator_declared_twice.dsl:4:8: error: there is already an operator `CountTVal` with these argument types
#>       op CountTVal(m: Mask) -> int = 0
#>          ^^^^^^^^^
#>   hint: leave the other out with `without CountTVal`
