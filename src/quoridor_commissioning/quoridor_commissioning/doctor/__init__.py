"""The checks of `quoridor doctor`."""
