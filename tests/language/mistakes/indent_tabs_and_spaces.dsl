world Lamp:
    state n: 0..3 = 0
	action up: n = 1

#> indent_tabs_and_spaces.dsl:3:2: error: this line's indentation matches no block above it
#>       action up: n = 1
#>       ^
#>   hint: the block mixes tabs and spaces; use one or the other
