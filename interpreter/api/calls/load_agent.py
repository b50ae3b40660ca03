"""Reading an agent back from the program that it wrote."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...check.types import TEXT
from ...core.files import FilePath
from . import call
from .train import AGENT

if TYPE_CHECKING:
    from ..agents import LoadedAgent


@call(AGENT, {"path": TEXT})
def load_agent(path: FilePath) -> LoadedAgent:
    """An agent that plans in the world `Learned` of that file, as `agent.save` writes it."""
    from ..agents import LoadedAgent
    from ..program import load

    return LoadedAgent(load(path))
