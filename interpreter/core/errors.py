"""Failures that are the user's to mend. Each message names its cause."""


class InputError(ValueError):
    """A file, an argument or a program that cannot be used."""


class RunError(RuntimeError):
    """A world or a black box failed while running."""
