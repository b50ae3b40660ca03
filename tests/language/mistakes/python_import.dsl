import std.operators

#> python_import.dsl:1:1: error: `import` cannot be used here
#>   import std.operators
#>   ^^^^^^
#>   hint: write `from std.NAME import A` or `from "file.dsl" import A`
