world Lamp:
    type Colour = red | green | blue
    state lamp: Color = red
    action go: lamp = red

#> misspelt_type.dsl:3:17: error: there is no type `Color`
#>       state lamp: Color = red
#>                   ^^^^^
#>   hint: did you mean `Colour`?
