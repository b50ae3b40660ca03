"""Things that draw themselves in a notebook."""

from importlib import import_module
from typing import Any

from .files import FilePath


class Drawable:
    """The pictures are made in reports/, far above, which is loaded only when one is wanted."""

    __slots__ = ()

    def save_svg(self, path: FilePath) -> None:
        self._picture().save(path)

    def _repr_svg_(self) -> str:
        return str(self._picture().svg)

    def _picture(self) -> Any:
        return import_module("..reports.pictures", __package__).draw(self)
