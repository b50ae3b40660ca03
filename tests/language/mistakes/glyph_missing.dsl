world Lamp:
    type T = a "A" | b
    state n: 0..3 = 0
    action up: n = 1

#> glyph_missing.dsl:2:22: error: `b` needs a glyph, as the other members have one
#>       type T = a "A" | b
#>                        ^
