"""Speaks what the referee has to say."""
