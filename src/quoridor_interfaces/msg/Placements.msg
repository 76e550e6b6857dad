# The pieces in one still frame that was read as ok.
std_msgs/Header header
Placement[] pieces
