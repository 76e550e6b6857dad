"""Launch files, parameters and layouts, and the `quoridor` executable."""
