"""Declare worlds and operators as text; learn their models and goal concepts."""

from importlib import import_module
from typing import Any

# Each name loads its module when first used, so that `dsl check` starts quickly.
_HOMES = {
    "Concept": ".engines.induce.concept",
    "DslError": ".diagnostics.diagnostic",
    "Environment": ".core.environment",
    "GymBox": ".interop.gym_box",
    "InputError": ".core.errors",
    "Model": ".engines.automata.model",
    "ProcessBox": ".interop.process",
    "Program": ".experiments.program",
    "RunError": ".core.errors",
    "World": ".experiments.world",
    "analyse": ".experiments.proofs",
    "compare": ".engines.automata.compare",
    "draw": ".reports.pictures",
    "examine": ".experiments.agents",
    "induce": ".experiments.concepts",
    "learn": ".experiments.models",
    "load": ".experiments.program",
    "load_concept": ".experiments.concepts",
    "load_dot": ".interop.dot",
    "load_examples": ".interop.examples",
    "load_model": ".engines.automata.saved",
    "needed": ".experiments.needs",
    "plan": ".experiments.plans",
    "sample": ".experiments.samples",
    "save_dot": ".interop.dot_export",
    "train": ".experiments.agents",
    "verify": ".experiments.proofs",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
