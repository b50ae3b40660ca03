world Lamp:
    state n: 0..3 = 0
    action up: n = none

#> none_in_plain.dsl:3:20: error: expected 0..3, but `none` is none
#>       action up: n = none
#>                      ^^^^
#>   hint: only an optional type, such as `(0..3)?`, can hold none
