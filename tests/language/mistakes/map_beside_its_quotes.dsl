const level: Map = """S.#
    ..G"""

#> map_beside_its_quotes.dsl:1:20: error: start this map on the line below its quotes, so that its rows line up
#>   const level: Map = """S.#
#>                      ^^^^^^
