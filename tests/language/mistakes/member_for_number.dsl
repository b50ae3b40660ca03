world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    state n: 0..3 = 0
    action go: n = red

#> member_for_number.dsl:5:20: error: expected 0..3, but `red` is Colour
#>       action go: n = red
#>                      ^^^
