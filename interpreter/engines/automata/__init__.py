"""Learning an exact model of a black box."""
