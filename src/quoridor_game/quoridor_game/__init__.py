"""The referee. Its ROS interfaces and files are public; this code is internal."""
