"""Worlds as Gymnasium environments, and environments as black boxes."""
