"""From a built machine to a first game: the set-up walk-through, and the doctor."""
