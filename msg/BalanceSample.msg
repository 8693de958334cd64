# The centre offset that balances one steady manoeuvre.
float64[3] manoeuvre  # Forward and left, m/s; turn, rad/s
float64[2] offset     # Forward and left, m
