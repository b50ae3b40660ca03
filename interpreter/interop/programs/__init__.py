"""Programs as black boxes."""
