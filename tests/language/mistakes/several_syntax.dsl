world One
    state n: 0..3 = 0
    action up: n = 1

world Two:
    state n: 0..3 = 0
    action up: n == 1

#> several_syntax.dsl:1:10: error: a `:` is missing here
#>   world One
#>            ^
#>
#> several_syntax.dsl:7:18: error: `==` compares, and cannot assign
#>       action up: n == 1
#>                    ^^
#>   hint: did you mean `=`?
