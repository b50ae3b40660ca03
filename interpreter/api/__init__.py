"""The public calls, which `__init__.pyi` lists."""
