# What adapt asks of the trot, beside a velocity.
float64 bob           # Added to the body's height, m.
ServoFit[<=1] servo   # In place of the policy's.
