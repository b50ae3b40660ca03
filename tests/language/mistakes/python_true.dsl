world Lamp:
    state on: bool = True
    action flip: on = not on

#> python_true.dsl:2:22: error: `True` is not declared
#>       state on: bool = True
#>                        ^^^^
#>   hint: write `true`
