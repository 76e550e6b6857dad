"""The reader for the printed board. Its print is all grey, so whatever has a colour is a piece."""
