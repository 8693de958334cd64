"""Ground: generated, prepared for a robot, and judged."""
