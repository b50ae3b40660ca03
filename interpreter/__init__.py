"""Declare worlds and operators as text; learn their models and goal concepts."""

import lazy_loader

from .core.drawable import Drawable as _Drawable

# The public names are in __init__.pyi. Each loads when first used, so that commands start quickly.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

_Drawable._draw = lambda thing: __getattr__("draw")(thing)
