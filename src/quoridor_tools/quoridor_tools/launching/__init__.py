"""One description of the nodes, read by the launch files and by `./quoridor` alike."""
