"""What the referee tells the players."""
