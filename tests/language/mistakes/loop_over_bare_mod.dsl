const n = 4
const all = [i for i in mod n]

#> loop_over_bare_mod.dsl:2:29: error: a `mod` type needs a name here
#>   const all = [i for i in mod n]
#>                               ^
#>   hint: declare it first: `type Hour = mod 12`
