world Lamp:
    state n: 0..3 = 0
    action up: n++

#> c_increment.dsl:3:17: error: `++` is not part of the language
#>       action up: n++
#>                   ^^
#>   hint: write `+= 1`
