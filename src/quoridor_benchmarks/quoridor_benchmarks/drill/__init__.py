"""Seeded games against the referee's state machine: the simulated person and faults are the real
ones, while the camera, driver and solver are reduced to their timing and their failures."""
