"""The steps of `quoridor setup`."""
