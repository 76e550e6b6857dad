# What stands on the table, legal or not.
string red         # The red pawn's square, such as "e1"; empty if it is not on the board
string blue
Wall[] walls
uint8[] red_rack   # The filled slots, counted from 0 at the rank-1 end
uint8[] blue_rack
