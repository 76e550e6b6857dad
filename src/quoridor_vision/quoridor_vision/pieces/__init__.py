"""What stands on the board and in the racks."""
