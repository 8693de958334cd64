# Where the search for the paper's gait starts, on LittleDog's body. See docs/papers.md.
/**:
  ros__parameters:
    gait: paper
/**/trot_gait:
  ros__parameters:
    paper: {foot_x: 0.004, foot_y: 0.03, foot_z: 0.008, box_x: 0.05, box_y: 0.043, box_z: 0.017, period: 0.29, max_skew: 1.0}
/**/path_follower:
  ros__parameters:
    paper: {look_ahead: 0.06, turn_look_ahead: 0.06, turn_gain: 2.4}
/**/balance_learner:
  ros__parameters:
    paper: {rate: 0.8}
