# MangDang's Mini Pupper 2, behind its own servo_interface and imu_interface nodes. Add its URDF:
# --robot mini_pupper_description.urdf.xacro. See docs/drivers.md.
/**:
  ros__parameters:
    actuator: pwm
    sensors: imu
    # Assumed, for micro servos of about 3 kg cm.
    actuator.stiffness: 3.3
    actuator.damping: 0.035
    actuator.armature: 0.0005
    actuator.dry_friction: 0.009
    actuator.stall: 0.3
    # The URDF's 1.5 rad/s is a placeholder.
    actuator.speed: 8.0
/**/hardware_driver:
  ros__parameters:
    # servo_interface takes the URDF's angles, in omnidog's order of legs.
    command_type: trajectory
    topics:
      commands: joint_group_effort_controller/joint_trajectory
      imu: imu/data
