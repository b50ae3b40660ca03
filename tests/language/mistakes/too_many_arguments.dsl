world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    action go: lamp = next(lamp, 2)

#> too_many_arguments.dsl:4:34: error: too many arguments: `next` takes only member
#>       action go: lamp = next(lamp, 2)
#>                                    ^
