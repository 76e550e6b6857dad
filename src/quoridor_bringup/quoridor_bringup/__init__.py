"""The nodes and arguments of each launch, for the launch files and for `./quoridor`."""
