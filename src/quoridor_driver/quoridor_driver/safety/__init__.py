"""When the machine may move: the rule, the memory of a stop, and their enforcement."""
