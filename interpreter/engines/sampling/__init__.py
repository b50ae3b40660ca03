"""Drawing labelled states from a declared world."""
