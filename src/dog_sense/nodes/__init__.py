"""ROS nodes round the sensing stages."""
