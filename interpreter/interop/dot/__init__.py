"""Machines as DOT files."""
