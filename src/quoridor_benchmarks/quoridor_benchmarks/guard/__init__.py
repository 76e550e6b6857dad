"""Hands that reach for the moving gantry, with vision, driver and firmware in one process."""
