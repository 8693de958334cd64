"""Rough terrain: footstep search, the footstep library and the crawl."""
