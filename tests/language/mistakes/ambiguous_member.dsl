world Lamp:
    type Door = open | shut
    type Tap = open | dry
    state n: 0..3 = 0
    action a: let x = open

#> ambiguous_member.dsl:5:23: error: `open` is a member of Door and of Tap; say which with a type
#>       action a: let x = open
#>                         ^^^^
