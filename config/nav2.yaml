# Nav2's parameters for nav2.launch.py. Copy this file, and pass it as nav2_params_file:=FILE.
# The launch file sets the clock, the frames' prefix, the map and the lifecycle manager. It also
# sets each costmap's robot_radius from the URDF, unless a radius or a footprint is given here.

bt_navigator:
  ros__parameters:
    global_frame: map
    robot_base_frame: base_link
    odom_topic: odom
    default_server_timeout: 500  # ms. Nav2's 20 is too short for a busy Python node.
    wait_for_service_timeout: 20000

planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_navfn_planner::NavfnPlanner
      tolerance: 0.1
      allow_unknown: false

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      robot_base_frame: base_link
      update_frequency: 5.0  # When omnidog follows, new plans are its only way round obstacles.
      publish_frequency: 5.0
      track_unknown_space: true
      always_send_full_costmap: true
      plugins: [static_layer, obstacle_layer, inflation_layer]
      static_layer: &static
        plugin: nav2_costmap_2d::StaticLayer
        map_subscribe_transient_local: true
      obstacle_layer: &obstacles
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan: {topic: /scan, data_type: LaserScan, marking: true, clearing: true, max_obstacle_height: 2.0}
      inflation_layer: &inflation
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.7
        cost_scaling_factor: 4.0

behavior_server:
  ros__parameters:
    global_frame: map
    local_frame: odom
    robot_base_frame: base_link
    behavior_plugins: [spin, backup, wait]
    spin: {plugin: "nav2_behaviors::Spin"}
    backup: {plugin: "nav2_behaviors::BackUp"}
    wait: {plugin: "nav2_behaviors::Wait"}
    max_rotational_vel: 0.8

# The rest serves controller:=nav2 alone.

controller_server:
  ros__parameters:
    controller_frequency: 20.0
    min_y_velocity_threshold: 0.001
    progress_checker_plugins: [progress_checker]
    goal_checker_plugins: [goal_checker]
    controller_plugins: [FollowPath]
    progress_checker:
      plugin: nav2_controller::PoseProgressChecker
      required_movement_radius: 0.1
      movement_time_allowance: 10.0
    goal_checker:
      plugin: nav2_controller::SimpleGoalChecker
      xy_goal_tolerance: 0.08
      yaw_goal_tolerance: 0.15
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 0.25
      lookahead_dist: 0.4
      rotate_to_heading_angular_vel: 0.8
      max_angular_accel: 6.0

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_base_frame: base_link
      update_frequency: 5.0
      publish_frequency: 5.0
      rolling_window: true
      width: 3
      height: 3
      resolution: 0.05
      always_send_full_costmap: true
      plugins: [static_layer, obstacle_layer, inflation_layer]
      static_layer: *static
      obstacle_layer: *obstacles
      inflation_layer: *inflation
