"""The trot's settings, their values for each robot, and the speed limits that follow."""
