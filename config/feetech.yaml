# Twelve Feetech STS servos on one bus, and an IMU on a topic. See docs/drivers.md.
# omnidog calibrate adds the servos' ids, signs and zeros; without those the robot won't arm.
/**:
  ros__parameters:
    actuator: sts3215
    # none, if there is no IMU.
    sensors: encoders
/**/hardware_driver:
  ros__parameters:
    link: feetech
    bus:
      port: /dev/ttyACM0
      baud_rate: 1000000
    topics:
      imu: imu/data
    health:
      max_temperature: 65.0
      # 3.2 V for each of two lithium cells. For the 12 V servos on three, 9.6.
      min_voltage: 6.4
