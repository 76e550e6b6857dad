"""Recording rosbag2 bags, playing them, and replaying them through the reader and referee."""
