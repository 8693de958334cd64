"""The supervisor, and all the nodes in one process."""
