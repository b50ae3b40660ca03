world Lift:
    state floor: 0..9 = 0
    action up:
        if floor == 0:
            let step = 2
        floor += step

#> let_outside_its_block.dsl:6:18: error: `step` is not declared
#>           floor += step
#>                    ^^^^
#>   hint: a `let` lasts until its block ends; declare it above the block
