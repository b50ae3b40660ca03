world Lamp:
    state n: 0..3 = 0
    action up: n == 1

#> double_equals_assigns.dsl:3:18: error: `==` compares, and cannot assign
#>       action up: n == 1
#>                    ^^
#>   hint: did you mean `=`?
