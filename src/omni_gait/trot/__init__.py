"""The default trot."""
