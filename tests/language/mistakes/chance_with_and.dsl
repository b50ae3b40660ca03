world W:
    state n: 0..9 = 0
    action go:
        if n > 0 and chance(0.5): n = 1

#> chance_with_and.dsl:4:22: error: `chance` must be the whole test of an `if` in an action
#>           if n > 0 and chance(0.5): n = 1
#>                        ^^^^^^^^^^^
#>   hint: write `if chance(p):`, and put other tests in an `if` of their own
