# A balance policy: the centre offset for every manoeuvre.
string gait
string source           # Where it came from.
float64[] coefficients  # For x, then for y. Empty means no policy.
float64 uncertainty     # The fit's standard deviation, m; 0 if unknown.
float64 twist  # How much the first pair's legs are lengthened, and the other's shortened, m.
ServoFit[<=1] servo  # What adapt has found, if it has run.
Response[<=1] response  # Likewise.
