const level: Map = "S.​.G"

#> unseen_in_map.dsl:1:20: error: this map holds U+200B, which is not seen but takes a cell
#>   const level: Map = "S.?.G"
#>                      ^^^^^^^
