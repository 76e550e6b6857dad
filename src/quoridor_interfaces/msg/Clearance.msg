# The guard's verdict on one frame: may the gantry move? While it moves, this is about everything
# but the gantry itself.
std_msgs/Header header  # The frame's stamp. A verdict expires 1.5 s after it
bool clear
string reason           # Why not, for a person. workspace/verdict has the same with a code
