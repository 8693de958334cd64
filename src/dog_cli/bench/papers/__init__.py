"""The two papers' experiments, and the page that shows them."""
