# The wiring of the mock robot (ros2 run omnidog mock_robot). Start your own robot's from this.
/**/hardware_driver:
  ros__parameters:
    command_type: position_controller
    pose_source: mocap
    contact_source: force
    joints:
      # For the legs fl, fr, bl and br, each with its hip roll, hip pitch and knee.
      names: [motor_7, motor_2, motor_11, motor_0, motor_5, motor_9,
              motor_3, motor_10, motor_1, motor_6, motor_4, motor_8]
      # hardware angle = sign * URDF angle + offset
      signs: [-1.0, -1.0, 1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0]
      offsets: [0.35, 0.1, 0.55, 0.0, 0.25, 0.45, 0.15, 0.5, 0.05, 0.3, 0.2, 0.4]
      # The position controller's own `joints` parameter.
      command_order: [motor_0, motor_1, motor_2, motor_3, motor_4, motor_5,
                      motor_6, motor_7, motor_8, motor_9, motor_10, motor_11]
    sensors:
      marker_position: [-0.03, 0.01, 0.08]
      marker_rpy: [0.0, 0.0, 0.5]
      force_zeros: [500.0, 500.0, 500.0, 500.0]
      force_scale: 0.025
