# How well the camera is aimed. It is sent about once a second, while someone listens.
string MARKERS=markers  # Not all four are in view
string BOARD=board      # The board is not found, or not all of it is in the picture
string DARK=dark
string GLARE=glare
string SLANT=slant
string SIZE=size        # The board is too small in the picture
string COLOURS=colours  # A pawn is not seen

std_msgs/Header header
string[] missing    # Empty when all is well
uint8[] markers     # The ids of those in view
float32 slant_deg   # From straight down. This and the next are 0 without the board
float32 px_per_mm
