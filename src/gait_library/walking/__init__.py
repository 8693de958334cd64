"""Walks planned footsteps."""
