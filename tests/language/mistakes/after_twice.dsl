world W:
    state n: 0..9 = 0
    action go:
        pass
    after: n = 1
    after: n = 2

#> after_twice.dsl:6:5: error: this world already has an `after`
#>       after: n = 2
#>       ^^^^^^^^^^^^
