world Lamp:
    state n: 0..3 = 0
    action up: n = 1; n = 2

#> semicolon.dsl:3:21: error: `;` has no meaning here
#>       action up: n = 1; n = 2
#>                       ^
#>   hint: put each statement on a line of its own
