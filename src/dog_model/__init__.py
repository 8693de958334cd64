"""What the robot and the world are: URDF, legs, terrain, paths, state and the Plant."""
