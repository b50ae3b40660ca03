world Lamp:
    state n: 0..3 = 0
    action up: let n = 1

#> let_hides_state.dsl:3:20: error: this would hide the state variable `n`
#>       action up: let n = 1
#>                      ^
#>   hint: use another name, and assign the state variable with `=`
