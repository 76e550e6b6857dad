"""Aims the gripper by where the camera sees the pieces, and learns from where they land."""
