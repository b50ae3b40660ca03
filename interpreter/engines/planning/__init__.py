"""Searches for a way to a goal."""
