"""Arrays, rotations, frames, and the shapes of paths."""
