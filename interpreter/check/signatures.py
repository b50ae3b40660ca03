"""What an experiment can call, and the fields of what comes back."""

from typing import NamedTuple

from .maps import LEVEL
from .types import BOOL, FLOAT, INT, TEXT, Enum, List, Optional, Record, Type

WORLD = Record("World")
BOX = Record("Box")
MODEL = Record("Model")
VERDICT = Record("Verdict")
ANALYSIS = Record("Analysis")
EXAMPLES = Record("Examples")
OPERATORS = Record("Operators")
CONCEPT = Record("Concept")
PLAN = Record("Plan")
AGENT = Record("Agent")
RULES = Record("Rules")
EXAM = Record("Exam")
NEEDS = Record("Needs")
CONDITION = Record("Condition")  # an expression that is read in the world's scope


def _one_of(*words: str) -> Enum:
    return Enum(words)


class Signature(NamedTuple):
    """A parameter takes one type, or any of several."""

    result: Type
    required: dict[str, Type | tuple[Type, ...]]
    optional: dict[str, Type | tuple[Type, ...]]


CALLS = {
    "learn": Signature(
        MODEL,
        {"world": (WORLD, BOX)},
        {
            "seed": INT,
            "method": _one_of("auto", "diversity", "states", "simple", "permutation", "many"),
            "max_moves": INT,
            "max_states": INT,
            "use_reset": BOOL,
            "check": INT,
            "timeout": FLOAT,
            "tolerance": FLOAT,
        },
    ),
    "sample": Signature(
        EXAMPLES, {"world": WORLD, "count": INT}, {"label": CONDITION, "seed": INT}
    ),
    "induce": Signature(
        CONCEPT,
        {"examples": EXAMPLES},
        {
            "operators": OPERATORS,
            "timeout": FLOAT,
            "tolerance": FLOAT,
            "method": _one_of("default", "paper"),
            "max_depth": INT,
            "seed": INT,
        },
    ),
    "verify": Signature(
        VERDICT, {"model": MODEL, "world": (WORLD, BOX)}, {"timeout": FLOAT, "check": INT}
    ),
    "analyse": Signature(ANALYSIS, {"world": WORLD}, {"max_states": INT, "timeout": FLOAT}),
    "plan": Signature(
        PLAN,
        {"world": (WORLD, MODEL, BOX)},
        {"goal": CONDITION, "seed": INT, "max_states": INT, "timeout": FLOAT},
    ),
    "train": Signature(
        AGENT,
        {"world": WORLD},
        {
            "operators": OPERATORS,
            "goal": CONDITION,
            "episodes": INT,
            "taught": INT,
            "script": List(List(TEXT)),
            "wander": INT,
            "memory": _one_of("all", "recent", "mistakes", "near_misses"),
            "capacity": INT,
            "seed": INT,
            "max_states": INT,
            "timeout": FLOAT,
        },
    ),
    "examine": Signature(
        EXAM,
        {"agent": AGENT, "world": WORLD},
        {"layouts": INT, "seed": INT, "max_states": INT, "timeout": FLOAT},
    ),
    "needed": Signature(
        NEEDS, {"tasks": List(EXAMPLES)}, {"operators": OPERATORS, "timeout": FLOAT, "seed": INT}
    ),
    "load_dot": Signature(BOX, {"path": TEXT}, {"missing_output": TEXT}),
    "load_examples": Signature(
        EXAMPLES,
        {"path": TEXT},
        {"label": TEXT, "positive": TEXT, "shape": List(INT), "sensors": BOOL},
    ),
    "accuracy": Signature(FLOAT, {"of": (CONCEPT, MODEL), "on": (EXAMPLES, WORLD)}, {"moves": INT}),
}

_RUN_STOP = _one_of("finished", "budget", "interrupted")

FIELDS: dict[Type, dict[str, Type]] = {
    LEVEL: {"rows": INT, "cols": INT},
    BOX: {"actions": List(TEXT), "sensors": List(TEXT), "states": INT},
    WORLD: {"actions": List(TEXT), "sensors": List(TEXT)},
    MODEL: {
        "stop": _one_of(
            "converged", "budget", "trapped", "nondeterministic", "refuted", "interrupted"
        ),
        "method": TEXT,
        "diversity": Optional(INT),
        "states": Optional(INT),
        "moves": INT,
        "check_moves": INT,
        "resets": INT,
        "senses": INT,
        "experiments": INT,
    },
    VERDICT: {
        "proved": BOOL,
        "refuted": BOOL,
        "tested": BOOL,
        "inconclusive": BOOL,
        "moves": List(TEXT),
    },
    ANALYSIS: {
        "states": Optional(INT),
        "distinguishable": Optional(INT),
        "diversity": Optional(INT),
        "permutation": Optional(BOOL),
        "strongly_connected": Optional(BOOL),
        "idle_actions": Optional(List(TEXT)),
        "safe": Optional(BOOL),
        "broken_by": Optional(List(TEXT)),
    },
    PLAN: {
        "stop": _one_of("found", "needs_reset", "impossible", "budget", "interrupted"),
        "actions": Optional(List(TEXT)),
        "states": INT,
        "reaches_goal": BOOL,
    },
    AGENT: {
        "stop": _RUN_STOP,
        "concept": Optional(CONCEPT),
        "rules": RULES,
        "mistakes": List(INT),
        "moves": INT,
        "rebuilds": INT,
        "kept": INT,
    },
    EXAM: {"stop": _RUN_STOP, "layouts": INT, "reached": INT, "success": FLOAT, "unsolvable": INT},
    NEEDS: {
        "stop": _RUN_STOP,
        "unsolved": List(INT),
        "essential": List(TEXT),
        "sufficient": List(TEXT),
        "concepts": List(TEXT),
    },
    EXAMPLES: {"size": INT},
    CONCEPT: {
        "stop": _one_of("solved", "unsure", "budget", "exhausted", "interrupted"),
        "size": INT,
    },
}
