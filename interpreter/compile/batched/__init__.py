"""The numpy back end: operators, and many worlds at once."""
