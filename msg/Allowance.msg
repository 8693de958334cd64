# What the driver is, and what it allows. Every node follows it, and none moves before hearing it.
string world              # The simulated world; empty for a physical robot.
float64 speed_share       # Of the gaits' speeds and turn rates.
float64 cruise_share      # Of the follower's cruising speed.
float64 correction_share  # Of the learner's bound.
bool terrain              # It has a height map, so the trot needs the guard's leave.
bool map_is_odom          # It publishes no map frame; until a localiser does, map means odom.
string no_crawl           # Why the robot must not crawl; empty if it may.
string no_learning        # Why its foot contacts must not be learned from; empty if they may.
