"""Choosing a move, at each level, and the text protocol that offers it."""
