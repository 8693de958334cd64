# Unitree Go2 EDU. Add Unitree's URDF: --robot go2_description.urdf. See docs/drivers.md.
/**:
  ros__parameters:
    # Its stiffness and damping are sent as kp and kd.
    actuator: unitree
    sensors: onboard
/**/hardware_driver:
  ros__parameters:
    link: go2
    sensors:
      # The feet give coarse counts, taken for newtons until omnidog calibrate has weighed them.
      press: 0.08
      release: 0.05
    health:
      max_temperature: 80.0
      # 3 V for each of eight cells.
      min_voltage: 24.0
