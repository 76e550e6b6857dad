"""The analysis board and the puzzles. Nothing here can move the machine."""
