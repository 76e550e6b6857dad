"""May the gantry move? The guard uses the board reader, which knows nothing of it."""
