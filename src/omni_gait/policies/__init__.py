"""Balance policies, their bases and samples, and the fits between them."""
