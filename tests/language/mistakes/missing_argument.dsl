world Lamp:
    state n: 0..3 = 0
    def add(k: int) = n + k
    action up: n = add()

#> missing_argument.dsl:4:20: error: `add` needs an argument for `k`
#>       action up: n = add()
#>                      ^^^^^
