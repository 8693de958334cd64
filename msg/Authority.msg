# The supervisor's answer to the claims.
string mode       # As on the topic mode.
string gait       # Who publishes joint_commands: trot or crawl.
uint64 granted    # The claim that moves the robot, or 0.
uint64[] ended    # The latest claims that were refused or taken away,
string[] reasons  # and why.
bool terrain      # There is a height map, so the trot needs the guard's leave.
