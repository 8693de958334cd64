# How adapt has found the body to answer a velocity command.
float64[] slip  # Coefficients of what is added to the command: for x, then y, then yaw.
float64 lag     # s
