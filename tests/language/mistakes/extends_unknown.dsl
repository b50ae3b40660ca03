world Base(k = 1):
    state n: 0..9 = 0
    action go: pass
world W extends Bse:
    action rest: pass

#> extends_unknown.dsl:4:17: error: `Bse` is not declared
#>   world W extends Bse:
#>                   ^^^
#>   hint: did you mean `Base`?
