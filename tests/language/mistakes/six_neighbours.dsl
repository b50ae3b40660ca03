operators Mine:
    op Grow(m: Mask) -> Mask = dilate(m, 6)

#> six_neighbours.dsl:2:42: error: a cell has 4 or 8 neighbours
#>       op Grow(m: Mask) -> Mask = dilate(m, 6)
#>                                            ^
