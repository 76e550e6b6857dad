"""Our own firmware: frames with a CRC, each acknowledged."""
