# A balance policy: the centre offset for every manoeuvre.
string gait
string source           # Where it came from.
float64[] coefficients  # For x, then for y. Empty means no policy.
float64 uncertainty     # The fit's standard deviation, m; 0 if unknown.
