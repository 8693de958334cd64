# What adapt has found of the servos. See the actuator's parameters.
float64 stiffness          # N m/rad
float64 damping            # N m s/rad
float64 armature           # kg m^2
float64 dry_friction       # N m
float64 knee_dry_friction  # N m
float64 latency            # s
