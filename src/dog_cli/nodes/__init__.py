"""The parts of commands and benchmarks that talk ROS."""
