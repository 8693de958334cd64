# Where the trot is in its cycle.
std_msgs/Header header  # The stamp of the state that it answered.
bool stepping
float64 phase           # From 0 to 1. fl and br lift at 0, fr and bl at 0.5.
float64 swing           # The share of the cycle that a foot is in the air.
float64[3] velocity     # After limits: forward and left, m/s; turn, rad/s
float64[2] offset       # The centre offset: forward and left, m
float64 twist  # The policy's twist plus the learner's, m.
bool capped             # The command was past the gait's limits.
float64 delay           # The share of a cycle by which the sensors lag behind the phase.
float64[] command       # The default trot's joint targets, rad.
