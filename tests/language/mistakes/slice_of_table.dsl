world W:
    state t: bool[0..3] = false
    action go: pass
    sensor s = t[1:]

#> slice_of_table.dsl:4:16: error: only a list can be sliced, but `t` is bool[0..3]
#>       sensor s = t[1:]
#>                  ^
#>   hint: `[x for x in t]` is a list
