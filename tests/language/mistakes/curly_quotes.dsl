world Lamp:
    type T = a “A” | b “B”
    state n: 0..3 = 0
    action up: n = 1

#> curly_quotes.dsl:2:16: error: `“` has no meaning here
#>       type T = a “A” | b “B”
#>                  ^
#>   hint: use straight quotes: "
