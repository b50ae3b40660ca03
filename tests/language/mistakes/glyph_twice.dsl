world Lamp:
    type T = a "A" | b "A"
    state n: 0..3 = 0
    action up: n = 1

#> glyph_twice.dsl:2:24: error: the glyph `A` stands twice
#>       type T = a "A" | b "A"
#>                          ^^^
