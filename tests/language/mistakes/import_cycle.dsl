from "import_cycle_back.dsl" import Other

#> import_cycle_back.dsl:1:6: error: these files import each other: import_cycle.dsl -> import_cycle_back.dsl -> import_cycle.dsl
#>   from "import_cycle.dsl" import Lamp
#>        ^^^^^^^^^^^^^^^^^^
