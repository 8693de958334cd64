string foot                   # fl, fr, bl or br
geometry_msgs/Point position  # On the ground, in the terrain's frame, m
string source                 # library, search, or given
