# The end-turn button was pressed.
std_msgs/Header header
