world Lamp:
    state n: 0..3 = 0
    action up:
        n = 1
      n = 2

#> indent_between_levels.dsl:5:7: error: this line's indentation matches no block above it
#>         n = 2
#>         ^
