world Lamp:
    const top = 3
    state n: 0..3 = 0
    action up: top = 4

#> assign_constant.dsl:4:16: error: `top` is a constant, so it cannot be assigned
#>       action up: top = 4
#>                  ^^^
