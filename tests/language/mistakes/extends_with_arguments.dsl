world Base(k = 1):
    state n: 0..9 = 0
    action go: pass
world W extends Base(k = 2):
    action rest: pass

#> extends_with_arguments.dsl:4:21: error: `extends` takes the bare name of one world
#>   world W extends Base(k = 2):
#>                       ^
#>   hint: to change a default, write `world B(n = 5) extends A:`
