"""Learning a Mealy machine, with or without a reset."""
