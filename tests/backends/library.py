import worldsdsl
from worldsdsl.check.modules import standard_modules


def library_worlds():
    """The module and the name of every world in the standard library."""
    modules = [module for module in standard_modules() if module.startswith("std.worlds.")]
    return [(module, name) for module in modules for name in worldsdsl.load(module).worlds]
