type Coin = 5 | 10 | 25

#> numbers_as_members.dsl:1:13: error: a member of an enumeration is a name
#>   type Coin = 5 | 10 | 25
#>               ^
#>   hint: write `type Coin = small | large`, and `const worth: int[Coin] = [5, 10]`
