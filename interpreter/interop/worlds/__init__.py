"""Models written as worlds of the language."""
