"""How nodes are asked to move the robot, and how they get leave to."""
