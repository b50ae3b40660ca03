world Lamp:
    state n: 0..3 = 0
      action up: n = 1

#> indent_unexpected.dsl:3:7: error: this line is indented, but the line above opens no block
#>         action up: n = 1
#>         ^
