"""Programs, the calls that experiments make, and running them."""
