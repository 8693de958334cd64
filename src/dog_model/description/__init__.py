"""A robot's description: the URDF, its skeleton, and the legs' geometry and kinematics."""
