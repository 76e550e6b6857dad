"""The original firmware: one move per press, and no word of how it goes."""
