world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    action go: lamp = nxt(lamp)

#> misspelt_builtin.dsl:4:23: error: `nxt` is not declared
#>       action go: lamp = nxt(lamp)
#>                         ^^^
#>   hint: did you mean `next`?
