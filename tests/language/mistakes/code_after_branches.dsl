def sign(x: int):
    if x < 0: return -1
    else: return 1
    return 0

#> code_after_branches.dsl:4:5: error: this comes after `return`, so it never runs
#>       return 0
#>       ^^^^^^^^
