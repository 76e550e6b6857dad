"""Frames from a device, a file or a message."""
