world Lamp:
    state n: 0..3 = 0
    action up: n = n ** 2

#> python_power.dsl:3:22: error: `**` is not part of the language
#>       action up: n = n ** 2
#>                        ^^
#>   hint: there is no power operator; multiply instead
