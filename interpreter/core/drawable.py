"""Things that draw themselves in a notebook."""

from collections.abc import Callable
from typing import Any, ClassVar

from .files import FilePath


class Drawable:
    """The package sets `_draw` as it loads, since pictures are made in a layer far above."""

    __slots__ = ()

    _draw: ClassVar[Callable[[Any], Any]]

    def save_svg(self, path: FilePath) -> None:
        Drawable._draw(self).save(path)

    def _repr_svg_(self) -> str:
        return str(Drawable._draw(self).svg)
