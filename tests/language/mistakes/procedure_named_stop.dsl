world Lift:
    state floor: 0..9 = 0
    def stop: floor = 0
    action halt: stop

#> procedure_named_stop.dsl:3:9: error: `stop` is a statement, so a procedure cannot have this name
#>       def stop: floor = 0
#>           ^^^^
