# One camera frame, read.
string OK=ok                  # The pawns and walls are right
string OBSTRUCTED=obstructed  # A hand, a sleeve or the gantry is over the board
string UNSURE=unsure          # A piece is out of place, or the light is poor
string NO_BOARD=no_board

std_msgs/Header header  # The frame's own stamp
string status
string message          # Why the status is not OK
bool still              # Nothing in view has moved for the settling time
float32 confidence      # 0 to 1
Board board             # The best reading there is, whatever the status
string[] doubts         # The squares and wall places that the message is about
