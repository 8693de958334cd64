"""From raw sensors to beliefs: contacts, pose and velocity, and the elevation map."""
