"""What the library learns from recorded runs, and how it recalls them."""
