"""Which nodes there are, and all their parameters."""
