"""Exact analysis of a declared world, and proof of a model against it."""
