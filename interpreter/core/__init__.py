"""Protocols and plain data that every layer shares."""
