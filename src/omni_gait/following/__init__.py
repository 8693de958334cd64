"""From a path or a stream of commands to a body velocity."""
