"""The simulated table, as set-up and the doctor meet it."""
