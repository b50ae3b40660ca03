"""Each command is the function of its name in the file of its name, loaded when it is used."""
