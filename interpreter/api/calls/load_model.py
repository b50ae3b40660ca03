"""Reading a saved model."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...check.signatures import UNREAD
from ...check.types import TEXT, Record
from ...core.files import FilePath
from . import call
from .learn import MODEL

if TYPE_CHECKING:
    from ...engines.automata.model import Model


@call(Record(MODEL.name, UNREAD), {"path": TEXT})
def load_model(path: FilePath) -> Model:
    """Read what `Model.save` wrote."""
    from ...engines.automata import saved

    return saved.load_model(path)
