"""Declare worlds and operators as text; learn their models and goal concepts."""
