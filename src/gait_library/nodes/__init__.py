"""The ROS nodes of the footstep planners and the crawl."""
