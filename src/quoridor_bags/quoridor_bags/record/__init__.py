"""What the recorder keeps, and for how long."""
