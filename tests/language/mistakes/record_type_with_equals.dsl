world W:
    type Cell = grid(2, 2)
    type Guard = record(at = Cell)
    action go: pass

#> record_type_with_equals.dsl:3:25: error: a field is written `NAME: TYPE`
#>       type Guard = record(at = Cell)
#>                           ^^^^^^^^^
#>   hint: write `type Guard = record(at: Cell, facing: Dir)`
