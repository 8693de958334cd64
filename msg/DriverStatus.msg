# The state of the driver's safety gate.
uint64 id      # Differs for each driver that is started.
string phase   # disarmed, rising, ready, sitting, seated or stopped
string reason  # Why it stopped.
bool still     # The joints are at rest.
string gait    # Who last had the joints, trot or crawl: a restarted supervisor goes on from it.
