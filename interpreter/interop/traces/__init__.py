"""Records of a box's moves and readings."""
