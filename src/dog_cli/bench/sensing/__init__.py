"""Walking without motion capture."""
