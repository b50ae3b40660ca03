"""Failures that are the user's to mend. Each message names its cause."""

from collections.abc import Sequence


class InputError(ValueError):
    """A file, an argument or a program that cannot be used."""


class RunError(RuntimeError):
    """A world or a black box failed while running."""

    moves: Sequence[str] | None = None  # the run that led there, set by whoever made the moves
