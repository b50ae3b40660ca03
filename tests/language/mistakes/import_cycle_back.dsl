from "import_cycle.dsl" import Lamp

#> import_cycle.dsl:1:6: error: these files import each other: import_cycle_back.dsl -> import_cycle.dsl -> import_cycle_back.dsl
#>   from "import_cycle_back.dsl" import Other
#>        ^^^^^^^^^^^^^^^^^^^^^^^
