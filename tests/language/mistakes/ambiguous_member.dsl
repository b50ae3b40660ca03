world Lamp:
    type Door = open | shut
    type Tap = open | dry
    state n: 0..3 = 0
    action a: let x = open

#> ambiguous_member.dsl:5:23: error: `open` is a member of Door and of Tap
#>       action a: let x = open
#>                         ^^^^
#>   hint: say which, as in `Door.open`
