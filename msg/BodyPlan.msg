# What footsteps were planned from and along, in the terrain's frame. Pass it on with them.
float64[6] start_body   # x, y, z, roll, pitch, yaw
float64[12] start_feet  # x, y and z of the centres of fl, fr, bl, br
float64[] route         # x, y and yaw, pose after pose
