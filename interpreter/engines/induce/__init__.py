"""Learning a concept from labelled examples and a table of operators."""
