# One whole sample of the robot's sensors, so that a gait waits on one topic.
std_msgs/Header header   # The frame is odom.
float64[3] position      # m
float64[3] rpy           # rad
float64[3] velocity      # m/s, in odom
float64[3] gyro          # rad/s, in the body's frame
float64[3] acceleration  # m/s^2, in the body's frame; +g on z at rest
float64[12] joints       # rad: hip roll, hip pitch and knee of fl, fr, bl, br
bool[4] contacts
float64[4] foot_forces   # N
