# Where the search for the paper's gait starts, on LittleDog's body. See docs/papers.md.
/**:
  ros__parameters:
    gait: paper
/**/trot_gait:
  ros__parameters:
    paper: {foot_x: 0.0, foot_y: 0.035, foot_z: 0.016, box_x: 0.046, box_y: 0.036, box_z: 0.017, period: 0.23, max_skew: 0.95}
/**/path_follower:
  ros__parameters:
    paper: {look_ahead: 0.04, turn_look_ahead: 0.08, turn_gain: 2.2}
