"""The methods of Schreiber's report, "A Gait Library for Rapid Quadruped Locomotion"."""
