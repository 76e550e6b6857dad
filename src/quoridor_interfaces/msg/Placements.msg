# The pieces in one still frame that was read as ok. There are none once the table stirs.
std_msgs/Header header
Placement[] pieces
