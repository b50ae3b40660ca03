"""The agent that learns its world and its goal."""
