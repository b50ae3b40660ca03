world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    action go: next(lamp)

#> value_ignored.dsl:4:16: error: `next(lamp)` is computed, but nothing is done with it
#>       action go: next(lamp)
#>                  ^^^^^^^^^^
