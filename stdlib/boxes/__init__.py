"""Programs to learn as black boxes."""
