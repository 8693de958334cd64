"""Simulated robots: worlds, sensors and the two physics engines."""
