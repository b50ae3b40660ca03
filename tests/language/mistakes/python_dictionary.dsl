const worth = {small: 5}

#> python_dictionary.dsl:1:15: error: there are no sets or dictionaries
#>   const worth = {small: 5}
#>                 ^
#>   hint: write a list, or a table `int[Colour]`
