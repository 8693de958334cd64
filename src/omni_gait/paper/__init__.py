"""Kolter and Ng's gait, follower and learner."""
