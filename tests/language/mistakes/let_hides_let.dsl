world Lift:
    state floor: 0..9 = 0
    action up:
        let step = 1
        if floor == 0:
            let step = 2
        floor += step

#> let_hides_let.dsl:6:17: error: this would hide the `step` above
#>               let step = 2
#>                   ^^^^
#>   hint: to change it, write `step = ...`
