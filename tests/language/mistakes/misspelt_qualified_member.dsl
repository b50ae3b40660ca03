type Coin = nickel | dime
const best = Coin.dim

#> misspelt_qualified_member.dsl:2:19: error: Coin has no member `dim`
#>   const best = Coin.dim
#>                     ^^^
#>   hint: did you mean `dime`?
