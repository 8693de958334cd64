"""Unitree Go2, over its low-level topics."""
