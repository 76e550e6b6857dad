# A wall standing on the board.
string place   # "a1h" to "h8v"
string colour  # "red", "blue" or "other"
