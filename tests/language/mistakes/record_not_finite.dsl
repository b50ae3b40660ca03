world W:
    type Cell = grid(2, 2)
    type Bag = record(coins: int)
    state bag: Bag = Bag(0)
    action go: pass

#> record_not_finite.dsl:4:16: error: state must be finite, but Bag is not
#>       state bag: Bag = Bag(0)
#>                  ^^^
#>   hint: its field `coins` is int
