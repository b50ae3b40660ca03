"""How a job can end: the words for the `stop` of a result, and for the `limit` that it met."""

from typing import Any, Literal, get_args

# The job has an answer, though it may be no.
Answered = Literal[
    "finished", "converged", "solved", "unsure", "approximate", "found", "needs_reset", "impossible"
]
# It has none. The result is the best so far, and its `note` says what is missing.
Unanswered = Literal["budget", "exhausted", "trapped", "nondeterministic", "refuted", "interrupted"]
Stop = Answered | Unanswered

Limit = Literal["moves", "states", "time", "memory"]

_WORDS: dict[Unanswered, str] = {
    "budget": "the budget was spent",
    "exhausted": "the search was exhausted",
    "trapped": "the box fell into a trap",
    "nondeterministic": "the box is not deterministic",
    "refuted": "the model was refuted",
    "interrupted": "it was interrupted",
}


def answered(result: object) -> bool:
    """A result with no `stop`, such as a number, is an answer."""
    return getattr(result, "stop", None) not in get_args(Unanswered)


def why_unanswered(result: Any) -> str:
    """In plain words, with the limit that was met. Empty for an answer."""
    limit = f" ({result.limit})" if result.limit else ""
    return "" if answered(result) else _WORDS[result.stop] + limit
