"""Planning, and the agent that learns its world and its goal."""
