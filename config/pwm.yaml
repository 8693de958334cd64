# Hobby servos that only take commands, behind a ROS topic, and an IMU. See docs/drivers.md.
# omnidog calibrate adds the channels' joints, signs and zeros; without those the robot won't arm.
/**:
  ros__parameters:
    actuator: pwm
    # none, if there is no IMU.
    sensors: imu
/**/hardware_driver:
  ros__parameters:
    # Twelve angles in radians, by channel. trajectory and joint_state carry names too.
    command_type: position_controller
    joints:
      # The servos' node's own names, in its own order.
      names: [channel_0, channel_1, channel_2, channel_3, channel_4, channel_5,
              channel_6, channel_7, channel_8, channel_9, channel_10, channel_11]
    topics:
      commands: forward_position_controller/commands
      imu: imu/data
