"""Worlds and operator libraries, read by `from std.NAME import ...`."""
