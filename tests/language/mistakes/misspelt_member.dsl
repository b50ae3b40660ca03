world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    action go: lamp = gren

#> misspelt_member.dsl:4:23: error: `gren` is not declared
#>       action go: lamp = gren
#>                         ^^^^
#>   hint: did you mean `green`?
