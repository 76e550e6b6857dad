"""What every node of the robot shares. Internal: nothing here is public API."""
