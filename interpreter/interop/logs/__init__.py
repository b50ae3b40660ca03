"""Logs of sessions, as Python values and as files."""
