from "nowhere.dsl" import Lamp

#> missing_file.dsl:1:6: error: cannot read nowhere.dsl: No such file or directory
#>   from "nowhere.dsl" import Lamp
#>        ^^^^^^^^^^^^^
