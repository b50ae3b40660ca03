world Lamp:
    state n: 0..3 = 0
    action up n = 1

#> missing_colon_inline.dsl:3:15: error: a `:` is missing here
#>       action up n = 1
#>                 ^
