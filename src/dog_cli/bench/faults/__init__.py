"""The parts of `omnidog bench faults` that need no ROS."""
