# Terrain as a regular grid. Off the map there is no ground.
std_msgs/Header header
float64[2] origin  # x and y of the first sample, m
float64[2] cell    # Between samples along x and along y, m
uint32 columns     # Samples along x
float32[] heights  # m, row after row, with x and y ascending; NaN is unknown
