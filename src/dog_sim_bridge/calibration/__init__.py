"""Finds a robot's wiring on a stand, in a dialogue with the person beside it."""
