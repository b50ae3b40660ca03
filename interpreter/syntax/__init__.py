"""The parser and the frozen syntax tree."""
