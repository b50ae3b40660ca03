world A extends B
world B extends A

#> extends_itself.dsl:1:17: error: `B` would extend itself
#>   world A extends B
#>                   ^
#>
#> extends_itself.dsl:2:17: error: `A` would extend itself
#>   world B extends A
#>                   ^
