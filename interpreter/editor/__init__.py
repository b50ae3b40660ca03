"""The language server: what an editor asks about a file, answered by the checker."""
