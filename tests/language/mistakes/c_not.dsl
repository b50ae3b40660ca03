world Lamp:
    state on: bool = true
    action flip: on = !on

#> c_not.dsl:3:23: error: `!` has no meaning here
#>       action flip: on = !on
#>                         ^
#>   hint: write `not`
