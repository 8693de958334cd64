"""The follower, the trot, the learner and the policy server, as ROS nodes."""
