"""The simulated table: camera, Arduino and person. Internal: use `quoridor sim`."""
