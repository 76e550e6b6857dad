"""Going over a game that has been played."""
