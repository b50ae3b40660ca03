world Base(k = 1):
    state n: 0..9 = 0
    action go: pass
world W extends Base without og:
    action rest: pass

#> without_unknown.dsl:4:30: error: there is no action or sensor `og` to leave out
#>   world W extends Base without og:
#>                                ^^
#>   hint: choose from: go
