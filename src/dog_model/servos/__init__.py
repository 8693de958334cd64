"""Servos: their model, the stage that inverts it, and its identification on a robot."""
