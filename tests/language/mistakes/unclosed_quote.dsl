world Lamp:
    type T = a "A" | b "B
    state n: 0..3 = 0
    action up: n = 1

#> unclosed_quote.dsl:2:24: error: this quote is never closed
#>       type T = a "A" | b "B
#>                          ^
