"""The simulated players: what they do at the table, and the faults that they meet."""
