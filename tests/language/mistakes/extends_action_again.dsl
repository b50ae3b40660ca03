world Base(k = 1):
    state n: 0..9 = 0
    action go: pass
world W extends Base:
    action go: n = 1

#> extends_action_again.dsl:5:12: error: this world inherits an action `go`
#>       action go: n = 1
#>              ^^
#>   hint: to replace it, add `without go` after `extends`
