# In the order fl, fr, bl, br.
std_msgs/Header header
bool[4] contacts
float64[4] forces  # N, or the sensors' own unit
