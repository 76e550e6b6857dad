"""Measurements of the robot's parts, and the referee's drill."""
