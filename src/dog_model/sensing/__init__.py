"""What a robot's sensors are, and its camera."""
