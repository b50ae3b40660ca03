"""Files, outside programs and other tools."""
