"""Learning a model of a black box."""
