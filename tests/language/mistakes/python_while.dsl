world Lamp:
    state n: 0..3 = 0
    action up:
        while n < 3: n += 1

#> python_while.dsl:4:9: error: `while` cannot be used here
#>           while n < 3: n += 1
#>           ^^^^^
#>   hint: there is no `while`, so that every step ends; use `for i in 1..n`
