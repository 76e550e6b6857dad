"""Seeded games in one process, against the real referee, driver and firmware."""
