world Lamp:
    // a counter
    state n: 0..3 = 0
    action up: n = 1

#> c_comment.dsl:2:5: error: `//` divides
#>       // a counter
#>       ^^
#>   hint: a comment starts with `#`
