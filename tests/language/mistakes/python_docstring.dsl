world Lift:
    """Goes up."""
    action wait: pass

#> python_docstring.dsl:2:5: error: text cannot stand on its own here
#>       """Goes up."""
#>       ^^^^^^^^^^^^^^
#>   hint: a comment starts with `#`
