# One input of the referee other than a camera frame. With the frames, these replay a game.
std_msgs/Header header  # When the referee took it
uint16 format           # The version of `kind` and `data`
uint32 sequence         # Counts this referee's inputs, observations included
string kind
string data             # A JSON object
