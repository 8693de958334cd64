# Twelve Dynamixel X servos on one bus, and an IMU on a topic. See docs/drivers.md.
# omnidog calibrate adds the servos' ids, signs and zeros; without those the robot won't arm.
/**:
  ros__parameters:
    # The nearest kind to an XM430; adapt then fits the robot's own servos.
    actuator: sts3215
    # none, if there is no IMU.
    sensors: encoders
/**/hardware_driver:
  ros__parameters:
    link: dynamixel
    bus:
      port: /dev/ttyUSB0
      # They come set to 57600, which is too slow for twelve.
      baud_rate: 1000000
    topics:
      imu: imu/data
    health:
      max_temperature: 70.0
      # 3.4 V for each of three lithium cells.
      min_voltage: 10.2
