"""The benchmarks that run over ROS."""
