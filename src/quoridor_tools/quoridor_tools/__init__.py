"""The command line. Internal: the commands and their flags are public, this code is not."""
