# The path that the follower has accepted, whole, so that a recording can be measured against it.
std_msgs/Header header
float64[] x    # m
float64[] y    # m
float64[] yaw  # rad
bool renewal   # It is a new plan for the goal of the path before.
