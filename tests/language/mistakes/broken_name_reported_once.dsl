world Lamp:
    state n: Nubmer = 0
    action up: n += 1
    action down: n -= 1

#> broken_name_reported_once.dsl:2:14: error: there is no type `Nubmer`
#>       state n: Nubmer = 0
#>                ^^^^^^
