"""Trials of the board reader, on rendered boards and on real photos."""
