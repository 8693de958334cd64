# What the balance learner adds to the policy.
float64[2] offset  # To the centre offset: forward and left, m
float64 warp       # Lengthens the legs fl and br, and shortens fr and bl, m.
