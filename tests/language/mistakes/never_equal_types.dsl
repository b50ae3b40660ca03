world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    action go: pass
    sensor odd = lamp == 1

#> never_equal_types.dsl:5:26: error: these can never be equal: `lamp` is Colour, but `1` is int
#>       sensor odd = lamp == 1
#>                            ^
