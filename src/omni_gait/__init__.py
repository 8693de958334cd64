"""Omnidirectional trotting: path follower, gait, balance learning and policies."""
