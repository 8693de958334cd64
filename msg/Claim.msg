# A node's wish to move the robot, repeated for as long as it lasts.
uint64 id
string mode  # velocity, path, learn or crawl
bool held    # False gives the robot back.
