"""Whether anything is moving, or is in the way."""
