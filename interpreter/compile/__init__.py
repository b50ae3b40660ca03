"""Lowering of the typed intermediate form to generated Python and numpy."""
