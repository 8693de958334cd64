# The trot guard's verdict, repeated twenty times a second. The trot stands when it grows old.
builtin_interfaces/Time stamp  # Of the state that it judged.
string objection               # Why the robot must not trot on; empty if it may.
