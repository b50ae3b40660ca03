"""The `dsl` command: arguments, terminal output and exit codes."""
