"""Places in source text, and messages about them."""
