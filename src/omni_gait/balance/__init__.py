"""Learns the centre offset from foot contacts."""
