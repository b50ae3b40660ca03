"""Running `experiment` blocks: their calls, sweeps, workers and journal."""
