world Base(k = 1):
    state n: 0..9 = 0
    action go: pass
world W extends Base:
    state n: 0..9 = 5

#> extends_state_again.dsl:5:11: error: `n` is already declared
#>       state n: 0..9 = 5
#>             ^
