"""Shortest routes through a machine that may be partly known."""

from ...core.graphs import routes as routes
