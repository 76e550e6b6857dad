"""What survives a crash: the match, its journal on disk, and the finished games."""
