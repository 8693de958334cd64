"""The Kalman filter over the IMU and the legs, and what stands in for missing sensors."""
