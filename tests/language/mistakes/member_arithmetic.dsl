world Lamp:
    type Colour = red | green | blue
    state lamp: Colour = red
    action go: lamp += 1

#> member_arithmetic.dsl:4:16: error: `+` cannot join Colour and int
#>       action go: lamp += 1
#>                  ^^^^^^^^^
#>   hint: step through members with `next(...)` and `prev(...)`
