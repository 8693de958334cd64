# Every setting of omnidog, at its default. Copy this file, uncomment what you change, and pass it
# as --params FILE or params_file:=FILE. A default marked "scales" is LittleDog's; left commented,
# it follows the size of another robot. The trot's also follow that robot's servos.

/**:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## A URDF or xacro file; empty for LittleDog.
    # robot: ""

    ## littledog, unitree, sts3215 or pwm. Empty: a simulator chooses a likely one.
    # actuator: ""

    ## mocap, onboard, encoders, imu or none.
    # sensors: "mocap"

    ## An outside pose, at any rate and lag, is fused too.
    # localiser: false

    ## The trot: default or paper.
    # gait: "default"

    ## A basis file from train or setup; empty for the shipped one.
    # basis: ""

    ## Goes before every frame but map, to tell robots apart.
    # frame_prefix: ""

    ## The position gain, kp. (N m/rad; 0.01 to 10000)
    # actuator.stiffness: null

    ## kd, plus viscous friction. (N m s/rad; 0 to 1000)
    # actuator.damping: null

    ## The rotor's inertia, geared. (kg m²; 0 to 10)
    # actuator.armature: null

    ## Of every joint. (N m; 0 to 100)
    # actuator.dry_friction: null

    ## Of the knees, if it differs. (N m; 0 to 100)
    # actuator.knee_dry_friction: null

    ## The most torque. (N m; 0.001 to 10000)
    # actuator.stall: null

    ## In place of the URDF's velocity. (rad/s; 0.1 to 100)
    # actuator.speed: null

    ## Free play, to either side. (rad; 0 to 0.1)
    # actuator.backlash: null

    ## From a sample to the command that answers it. (s; 0.01 to 0.1)
    # actuator.latency: null

    ## How often it takes a command. (Hz; 20 to 100)
    # actuator.command_rate: null

    ## Ahead of the body's origin. (m; -5 to 5; scales)
    # camera.x: 0.15

    ## To its left. (m; -5 to 5)
    # camera.y: 0.0

    ## Above it. (m; -5 to 5; scales)
    # camera.z: 0.06

    ## About the line of sight. (rad; -3.14159 to 3.14159)
    # camera.roll: 0.0

    ## Downward. (rad; -1.5708 to 1.5708)
    # camera.pitch: 0.6981317007977318

    ## To the left. (rad; -3.14159 to 3.14159)
    # camera.yaw: 0.0

    ## Of one gyro sample at 100 Hz. (rad/s; 0.0001 to 1)
    # noise.gyro: 0.01

    ## Of its bias, until the robot has rested. (rad/s; 1e-05 to 1)
    # noise.gyro_bias: 0.002

    ## Of one accelerometer sample at 100 Hz. (m/s²; 0.001 to 10)
    # noise.accelerometer: 0.1

    ## Of its bias. (m/s²; 0.0001 to 2)
    # noise.accelerometer_bias: 0.05

    ## Of a localiser's pose that has no covariance. (m; 0.0001 to 10; scales)
    # noise.fix_position: 0.01

    ## Of that pose's angles. (rad; 0.0001 to 1)
    # noise.fix_angle: 0.02

/**/balance_learner:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## The error of balance that one second of lag means. (m/s; 0.005 to 3; scales)
    # sensitivity: 0.3

    ## A longer lag counts as this long. (s; 0.01 to 1; scales)
    # largest_lag: 0.04

    ## The share of an error undone at each step of ordinary walking. (0 to 0.5)
    # tracking_gain: 0.08

    ## The correction's bound. (m; 0 to 0.2; scales)
    # max_correction: 0.015

    ## How far a leg is lengthened for each second that its pair lands late. (m/s; 0 to 1; scales)
    # twist_rate: 0.015

    ## Converged once the offset is known this well. (m; 0.0001 to 0.05; scales)
    # tolerance: 0.0015

    ## Learns nothing during ordinary walking.
    # online.frozen: false

    ## α, the learning rate of update (1). (m/s²; 0.001 to 20)
    # paper.rate: 0.7

    ## A longer lag counts as this long. (s; 0.01 to 1; scales)
    # paper.largest_lag: 0.05

    ## The correction's bound. (m; 0 to 0.2; scales)
    # paper.max_correction: 0.02

    ## Converged once ten cycles move it less than this. (m; 1e-05 to 0.05; scales)
    # paper.tolerance: 0.0005

/**/crawl_gait:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## The share of the servos' top speed that swings use. (0.1 to 1)
    # pace: 0.93

    ## A swinging foot's top speed. (m/s; 0.05 to 6; scales)
    # swing_speed: 2.1

    ## A swinging foot's, roughly. (m/s²; 1 to 300)
    # swing_acceleration: 58.0

    ## A foot's speed as it nears the ground. (m/s; 0.02 to 2; scales)
    # landing_speed: 0.381

    ## A swing's height over the ground. (m; 0.008 to 0.045; scales)
    # lift: 0.0175

    ## A swing gains and loses its speed over this. (s; 0 to 0.3; scales)
    # easing: 0.01

    ## How fast the weight moves between feet. (m/s; 0.02 to 8; scales)
    # shift_speed: 1.64

    ## The least time on four feet between swings. (s; 0.01 to 1; scales)
    # settle_time: 0.0447

    ## A foot takes up its load, or sheds it, in this. (s; 0.005 to 0.3; scales)
    # handover: 0.03

    ## The share of its load that a foot lands with. (0 to 1)
    # preload: 0.55

    ## A step of one foot takes this much longer. (1 to 3)
    # crawl_slowing: 1.11

    ## Without ROS, long stretches of open floor are trotted blind.
    # cruise: true

    ## Swings diagonal feet together where the next two allow it.
    # trot: true

    ## Elsewhere, diagonal swings overlap by this; 0 leaves a pause between. (s; 0 to 0.5; scales)
    # overlap: 0.0389

    ## The share of its margin by which the body leans onto that one meanwhile. (0 to 1)
    # amble_lead: 0.263

    ## It trots where no swing takes longer. (s; 0 to 1.5; scales)
    # trot_swing_time: 0.222

    ## The trotting body leads its feet by this much travel. (s; 0 to 0.07; scales)
    # trot_lead: 0.0262

    ## The share of the body's way that the pressure follows, between two feet. (0 to 1.5)
    # trot_roll: 0.7

    ## The share of the body's level error that standing legs follow. (0 to 0.6)
    # give: 0.249

    ## Against a level error of position. (1/s²; 0 to 500; scales)
    # position_stiffness: 0.0

    ## Against an error of roll or pitch. (1/s²; 0 to 2000; scales)
    # tilt_stiffness: 0.0

    ## Against a level error of velocity. (1/s; 0 to 40; scales)
    # speed_damping: 11.0

    ## Against a vertical one. (1/s; 0 to 40; scales)
    # height_damping: 8.0

    ## Against an error of roll rate. (1/s; 0 to 80; scales)
    # roll_damping: 25.0

    ## The same, for pitch. (1/s; 0 to 80; scales)
    # pitch_damping: 12.0

    ## The same, for yaw. (1/s; 0 to 80; scales)
    # yaw_damping: 12.0

    ## 1 pushes the body sideways rather than let it tip. (0 to 1.3)
    # upright: 0.65

    ## Of the servos' damping, that is made up for. (0 to 1.6)
    # damping_share: 1.0

    ## The same for the rotors' and legs' inertia. (0 to 1.5)
    # inertia_share: 1.0

    ## Feedback from the body's level position. (1/s; 1 to 9; scales)
    # position_gain: 5.82

    ## From its height and attitude. (1/s; 0 to 30; scales)
    # attitude_gain: 11.0

    ## The share of the body's tilt and sag that a landing leg pushes back. (0 to 1)
    # righting: 0.352

    ## At which it learns to balance on two feet, from its lean. (1/s; 0 to 4; scales)
    # centering_rate: 1.26

    ## Feet wait until the capture point is this near its path. (m; 0.002 to 0.5; scales)
    # steadiness: 0.0118

    ## How far a body that tips is lowered. (m; 0 to 0.15; scales)
    # duck: 0.03

    ## At which a late foot reaches down. (m/s; 0.02 to 0.4; scales)
    # probe_speed: 0.0978

    ## The same for a standing foot that has lost the ground. (m/s; 0 to 0.2; scales)
    # seek_speed: 0.0385

    ## A foot that touches while it trails this far rises to get clear. (m; 0.002 to 0.5; scales)
    # stumble_distance: 0.012

    ## A foot or the body this far off calls for a new plan. (m; 0.01 to 0.1; scales)
    # stray_distance: 0.03

    ## New plans for one goal before giving up. (0 to 1000)
    # max_replans: 20

    ## Keeps the trot off rough and unknown ground.
    # trot_guard.enabled: true

    ## The steepest ground that it trots on. (rad; 0.01 to 0.35)
    # trot_guard.max_slope: 0.265

    ## The highest step. (m; 0.001 to 0.036; scales)
    # trot_guard.max_step: 0.027

    ## The most that bumps vary under the robot, about their plane. (m; 0.001 to 0.06; scales)
    # trot_guard.max_rise: 0.053

/**/elevation_mapper:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## The side of a cell. (m; 0.002 to 0.2; scales)
    # cell: 0.01

    ## Along each side of the map, which follows the robot. (128 to 1024)
    # cells: 384

    ## Points further from the sensor are left out. (m; 0.1 to 20; scales)
    # max_range: 0.85

    ## Points this far above the body are a ceiling, not ground. (m; 0.02 to 5; scales)
    # headroom: 0.2

    ## Standard deviation at max_range; it grows as range². (m; 0.0001 to 1; scales)
    # range_noise: 0.018

    ## Points this near a leg are taken to be the leg. (m; 0 to 0.3; scales)
    # leg_margin: 0.015

    ## Matches clouds and footfalls against the map.
    # correct_drift: true

    ## How often the node publishes the map. (Hz; 0.1 to 30)
    # rate: 4.0

    ## After this long without a usable cloud, the robot stands. (s; 0.2 to 60)
    # timeout: 2.0

/**/footstep_server:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## A foot's step on easy ground. (m; 0.02 to 1.5; scales)
    # stride: 0.131

    ## Outward shift of each foot. (m; 0 to 0.3; scales)
    # spread: 0.0153

    ## Forward shift of the front feet, and backward of the hind. (m; 0 to 0.3; scales)
    # stretch: 0.0183

    ## How much lower the body walks. (m; 0 to 0.2; scales)
    # crouch: 0.0

    ## The support margin that the body aims for. (m; 0.005 to 0.3; scales)
    # margin: 0.028

    ## The least support margin of a valid plan. (m; 0.001 to 0.3; scales)
    # min_margin: 0.014

    ## The steepest foothold, as rise over run. (0.1 to 1.5)
    # max_slope: 0.6

    ## Footholds up to this cost may be trotted on; level ground costs 0. (0 to 50)
    # trot_foothold_cost: 1.06

    ## And only those whose heights differ by no more than this. (m; 0 to 1; scales)
    # trot_unevenness: 0.0572

    ## Stances that the search keeps per stretch of route. (1 to 500)
    # beam_width: 48

    ## The library asks the search when its best step is less likely than this. (0 to 1)
    # confidence: 0.12

    ## A file from omnidog library build; empty for the shipped one.
    # library.file: ""

    ## Where new steps are kept. Empty: $ROS_HOME/omnidog/NAMESPACE.
    # library.folder: ""

    ## Every plan that needed the search is added to the library.
    # library.learn: true

/**/hardware_driver:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## A height map file; empty for a flat floor.
    # terrain: ""

    ## Where the robot's map comes from: file (the terrain), camera (the elevation mapper) or topic (another mapper). With the last two, the terrain is withheld from it.
    # map_source: "file"

    ## Publishes the transform from odom to base_link.
    # publish_odom_tf: true

    ## Publishes the links' transforms.
    # publish_link_tf: true

    ## Publishes an identity from map to odom. Never with a localiser.
    # publish_map_tf: false

    ## Publishes robot_description.
    # publish_description: true

    ## To the servos: topics, go2, feetech or dynamixel.
    # link: "topics"

    ## An omnidog.plants entry point, used in place of the link.
    # plant: ""

    ## position_controller, trajectory or joint_state.
    # command_type: "position_controller"

    ## mocap (PoseStamped), odometry (Odometry), localiser (PoseWithCovarianceStamped) or legs.
    # pose_source: "mocap"

    ## force (WrenchStamped), bool (Bool), or none.
    # contact_source: "force"

    ## Every node takes 0.75 of its speeds, which were found in a simulator.
    # slow_down: true

    ## Stops when the joints or the IMU are silent for this long. (s; 0.02 to 1)
    # state_timeout: 0.08

    ## Stops when the pose is silent this long. (s; 0.02 to 1)
    # pose_timeout: 0.08

    ## The serial adapter of a Feetech or Dynamixel bus.
    # bus.port: "/dev/ttyUSB0"

    ## The servos' own. (Bd; 9600 to 4e+06)
    # bus.baud_rate: 1000000

    ## A reply that takes longer counts as lost. (s; 0.001 to 0.5)
    # bus.reply_timeout: 0.007

    ## Stops when a motion's commands cease for this long. (s; 0.02 to 1)
    # gate.command_timeout: 0.08

    ## Stops when the position leaps this far. (m; 0.01 to 10; scales)
    # gate.max_jump: 0.1

    ## Stops when the heading leaps this far. (rad; 0.05 to 3.2)
    # gate.max_turn: 0.6

    ## How quickly a stop takes a low, wide stance. (s; 0.05 to 2; scales)
    # gate.brace_time: 0.12

    ## For each stage of standing up or sitting down. (s; 0.2 to 10; scales)
    # gate.rise_time: 0.8

    ## A unitree_go/LowState.
    # go2.state_topic: "lowstate"

    ## A unitree_go/LowCmd.
    # go2.command_topic: "lowcmd"

    ## kd after a stop, on disarming and on exit, when kp is zero. (N m s/rad; 0.5 to 8)
    # go2.safe_damping: 3.0

    ## A bus servo or Go2 motor this hot stops the robot, and is let go. (°C; 30 to 100)
    # health.max_temperature: 65.0

    ## So does a supply that stays below this. (V; 3 to 60)
    # health.min_voltage: 6.4

    ## The hardware's twelve; else the URDF's or the link's.
    # joints.names: []

    ## 1 or -1: hardware angle = sign * URDF angle + offset.
    # joints.signs: []

    ## What the hardware reads at the URDF's zero. (rad)
    # joints.offsets: []

    ## The position controller's own list of joints.
    # joints.command_order: []

    ## x, y, z of the tracked frame on the body. (m)
    # sensors.marker_position: []

    ## Its roll, pitch and yaw on the body. (rad)
    # sensors.marker_rpy: []

    ## The IMU's roll, pitch and yaw on the body. (rad)
    # sensors.imu_rpy: []

    ## rad/s or deg/s.
    # sensors.gyro_unit: "rad/s"

    ## m/s2 or g.
    # sensors.accelerometer_unit: "m/s2"

    ## Newtons for each unit of a foot's sensor. (1e-09 or more)
    # sensors.force_scale: 1.0

    ## What each of the four reads in the air.
    # sensors.force_zeros: []

    ## A contact begins above this share of the weight. (0.001 to 0.3)
    # sensors.press: 0.045

    ## It ends below this share. (0 to 0.3)
    # sensors.release: 0.025

    ## The joints' angles.
    # topics.joint_states: "hw/joint_states"

    ## The joints' targets, in the form of command_type.
    # topics.commands: "hw/commands"

    ## The gyro and the accelerometer.
    # topics.imu: "hw/imu"

    ## Motion capture, or a localiser.
    # topics.pose: "hw/pose"

    ## The robot's own odometry.
    # topics.odometry: "hw/odom"

    ## Each foot's force or contact: fl, fr, bl and br.
    # topics.feet: "hw/foot_{leg}"

/**/joystick:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## The dead man's button: the left shoulder. (0 to 99)
    # drive_button: 9

    ## Held, the sticks pose the body: right shoulder. (0 to 99)
    # pose_button: 10

    ## Stops the robot: B. (0 to 99)
    # stop_button: 1

    ## With drive_button, releases a stop: X. (0 to 99)
    # release_button: 2

    ## With drive_button, arms and stands up: Y. (0 to 99)
    # stand_button: 3

    ## With drive_button, sits down: A. (0 to 99)
    # sit_button: 0

    ## Walks forward, or pitches the body. (0 to 99)
    # forward_axis: 1

    ## Walks sideways, or rolls the body. (0 to 99)
    # left_axis: 0

    ## Turns the robot, or its body alone. (0 to 99)
    # turn_axis: 2

    ## Raises the body. (0 to 99)
    # height_axis: 3

    ## The share of a stick's travel that is ignored. (0 to 0.9)
    # dead_zone: 0.1

    ## At a stick's end. (m/s; 0.01 to 4; scales)
    # speed: 0.4

    ## At a stick's end. (rad/s; 0.05 to 6; scales)
    # turn_rate: 1.5

    ## Of the body, at a stick's end. (rad; 0 to 0.5)
    # tilt: 0.2

    ## Of the body, at a stick's end. (m; 0 to 0.2; scales)
    # rise: 0.02

    ## A pad that is silent this long has let go. (s; 0.05 to 2)
    # timeout: 0.3

/**/mock_robot:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## The world. (0 or more)
    # seed: 0

    ## It starts lying down.
    # lying: true

    ## As the driver's.
    # command_type: "position_controller"

    ## As the driver's.
    # pose_source: "mocap"

    ## As the driver's.
    # contact_source: "force"

    ## The share of messages lost, each way. (0 to 1)
    # faults.loss: 0.0

    ## Each message is delayed by up to this. (s; 0 to 1)
    # faults.jitter: 0.0

    ## Motion capture is silent.
    # faults.pose_lost: false

    ## Added to the pose's x. (m; -100 to 100)
    # faults.pose_shift: 0.0

    ## Always reads a contact.
    # faults.stuck_foot: ""

    ## The left and right feet's topics are exchanged.
    # faults.swapped_feet: false

    ## Added to every stamp. (s; -1e+06 to 1e+06)
    # faults.clock_shift: 0.0

    ## How fast its world runs. (0.01 to 1)
    # faults.real_time_factor: 1.0

    ## This joint's motor gives no torque; -1 for none. (-1 to 11)
    # faults.dead_joint: -1

    ## This joint seizes. (-1 to 11)
    # faults.jammed_joint: -1

    ## Every servo is without power.
    # faults.power_cut: false

    ## It is picked up.
    # faults.lifted: false

    ## It is picked up and rolled over.
    # faults.rolled: false

    ## This joint's bus servo or Go2 motor overheats. (-1 to 11)
    # faults.hot_joint: -1

    ## A bus's or Go2's supply is too low.
    # faults.flat_battery: false

    ## The share of a bus's replies with a wrong bit. (0 to 1)
    # faults.damage: 0.0

    ## This joint's bus servo is unplugged. (-1 to 11)
    # faults.absent_joint: -1

    ## The bus's adapter is pulled out.
    # faults.unplugged: false

    ## Go2's own controller sends commands.
    # faults.own_controller: false

    ## L2 and B are held on Go2's remote.
    # faults.remote_stop: false

/**/path_follower:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## The cruising speed. (m/s; 0.01 to 4; scales)
    # speed: 0.53

    ## The share of it that is used sideways. (0.1 to 1)
    # side_share: 0.92

    ## The fastest turn. (rad/s; 0.05 to 6; scales)
    # turn_rate: 3.5

    ## For starts, corners and the goal. (m/s²; 0.05 to 5)
    # acceleration: 1.4

    ## The lag that feed-forward allows for, until `adapt`. (s; 0 to 0.5)
    # lead: 0.0149

    ## Feedback on distance. (1/s; 0.1 to 30; scales)
    # position_gain: 8.5

    ## Feedback on heading. (1/s; 0.1 to 30; scales)
    # heading_gain: 10.9

    ## How quickly steady slip is learned and cancelled. (1/s; 0 to 10; scales)
    # bias_rate: 0.796

    ## Close enough to the goal. (m; 0.001 to 1)
    # goal_tolerance: 0.008

    ## Close enough to its heading. (rad; 0.005 to 3.2)
    # heading_tolerance: 0.03

    ## It gives up after this long without progress. (s; 0.5 to 600)
    # patience: 5.0

    ## Serves Nav2's FollowPath: none, active, or managed by a lifecycle manager.
    # nav2.server: "none"

    ## d_dist, for the direction. (m; 0.01 to 2; scales)
    # paper.look_ahead: 0.0417

    ## d_ang, for the heading. (m; 0 to 2; scales)
    # paper.turn_look_ahead: 0.0634

    ## c_ω, the skew for each radian of error. (0.05 to 20)
    # paper.turn_gain: 2.68

    ## Close enough to the goal. (m; 0.001 to 1)
    # paper.goal_tolerance: 0.015

    ## It gives up after this long without progress. (s; 0.5 to 600)
    # paper.patience: 10.0

    ## A path file or built-in name, followed once the robot stands.
    # start.path: ""

/**/policy_server:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## A policy file, or none. Empty: the last fit, else the default.
    # policy: ""

    ## Where services keep files. Empty: $ROS_HOME/omnidog/NAMESPACE.
    # folder: ""

    ## Names a physical robot's last fit, to keep robots apart.
    # memory: "robot"

/**/sim_driver:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## A height map file; empty for a flat floor.
    # terrain: ""

    ## Where the robot's map comes from: file (the terrain), camera (the elevation mapper) or topic (another mapper). With the last two, the terrain is withheld from it.
    # map_source: "file"

    ## Publishes the transform from odom to base_link.
    # publish_odom_tf: true

    ## Publishes the links' transforms.
    # publish_link_tf: true

    ## Publishes an identity from map to odom.
    # publish_map_tf: true

    ## Publishes robot_description.
    # publish_description: true

    ## pybullet or mujoco.
    # engine: "pybullet"

    ## The world: 0 is the perfect robot, others have errors. (0 or more)
    # seed: 0

    ## Where the robot starts. (m; -1e+08 to 1e+08)
    # start_x: 0.0

    ## Where the robot starts. (m; -1e+08 to 1e+08)
    # start_y: 0.0

    ## Which way it faces at first. (rad; -6.3 to 6.3)
    # start_yaw: 0.0

    ## Simulated seconds for each real one. (0.01 to 100)
    # real_time_factor: 1.0

    ## Publishes /clock. Only one simulator may.
    # publish_clock: true

    ## Stops when a motion's commands cease for this long. (s; 0.02 to 1)
    # gate.command_timeout: 0.08

    ## Stops when the position leaps this far. (m; 0.01 to 10; scales)
    # gate.max_jump: 0.1

    ## Stops when the heading leaps this far. (rad; 0.05 to 3.2)
    # gate.max_turn: 0.6

    ## How quickly a stop takes a low, wide stance. (s; 0.05 to 2; scales)
    # gate.brace_time: 0.12

    ## For each stage of standing up or sitting down. (s; 0.2 to 10; scales)
    # gate.rise_time: 0.8

/**/trot_gait:
  ros__parameters:
    use_sim_time: false  # Not needed: the nodes follow the state's stamps.

    ## Top speed straight ahead. (m/s; 0.01 to 6; scales)
    # max_speed: 0.58

    ## Top speed sideways. (m/s; 0.01 to 4; scales)
    # max_side_speed: 0.5

    ## Top turn rate. (rad/s; 0.05 to 6; scales)
    # max_turn_rate: 3.8

    ## The share of those limits for cmd_vel, which may be abrupt. (0.1 to 1)
    # manual_share: 0.85

    ## Top speed over the hips' speed times their height. (0.05 to 1)
    # servo_use: 0.65

    ## Limit on changes of velocity. (m/s²; 0.05 to 5)
    # max_acceleration: 1.79

    ## The share of that which is lost at fast_speed. (0 to 1.5)
    # acceleration_fade: 0.343

    ## Limit on changes of turn rate. (rad/s²; 0.1 to 60; scales)
    # max_turn_acceleration: 16.0

    ## Feedback that keeps cmd_vel on its line. (1/s; 0 to 10; scales)
    # course_hold: 0.742

    ## Feedback that keeps cmd_vel's heading. (1/s; 0 to 15; scales)
    # heading_hold: 4.0

    ## One cycle of all four feet, on the spot. (s; 0.1 to 1.5; scales)
    # period: 0.201

    ## The share of a cycle that a foot is down. (0.35 to 0.8)
    # duty: 0.526

    ## How high a foot swings. (m; 0.002 to 0.3; scales)
    # lift: 0.0216

    ## From this speed on, the next three hold. (m/s; 0.01 to 6; scales)
    # fast_speed: 0.6

    ## The period at speed. (s; 0.1 to 1.5; scales)
    # fast_period: 0.188

    ## The duty at speed. Below 0.5, it flies. (0.35 to 0.8)
    # fast_duty: 0.513

    ## The lift at speed. (m; 0.002 to 0.3; scales)
    # fast_lift: 0.0125

    ## The share of a stance spent taking up the load. (0.02 to 0.5)
    # load_ramp: 0.186

    ## The share of that ramp which precedes the landing. (0 to 1)
    # load_overlap: 0.234

    ## Body height over the standing one. (m; -0.3 to 0.1; scales)
    # rise: -0.0359

    ## Outward shift of each foot. (m; -0.1 to 0.3; scales)
    # spread: 0.03

    ## Shift of front and back feet away from each other. (m; -0.2 to 0.2; scales)
    # stretch: -0.00549

    ## The centre offset over the forward speed, before learning. (s; -0.1 to 0.2; scales)
    # offset_lead: 0.0389

    ## The same, sideways. (s; -0.1 to 0.2; scales)
    # side_offset_lead: 0.0179

    ## 1 leans into acceleration as a pendulum would. (0 to 2)
    # lean: 0.000569

    ## Steps further for an excess of forward speed. (s; 0 to 0.5; scales)
    # step_gain: 0.081

    ## The same, sideways. (s; 0 to 0.5; scales)
    # side_step_gain: 0.0216

    ## Steps toward where the body leans. (-1.5 to 2)
    # tilt_step_gain: -0.376

    ## Steps toward where the body is tipping. (s; -0.2 to 0.3; scales)
    # gyro_step_gain: -0.00146

    ## 0 moves standing feet at the commanded speed, 1 at the measured. (0 to 1)
    # give: 0.176

    ## The share of a swing spent gaining speed. (0.05 to 0.5)
    # ramp: 0.278

    ## 1 lands a foot at no speed, 0 at full speed. (0 to 1)
    # softness: 0.482

    ## How far below the ground a swing aims. (m; -0.05 to 0.05; scales)
    # landing_depth: -0.00663

    ## Lifts the foot on the body's low side more. (0 to 4)
    # clearance_gain: 0.137

    ## Ground this near its expected height counts as there. (m; 0 to 0.1; scales)
    # contact_band: 0.00197

    ## The share of a larger miss that a landed leg takes up. (0 to 1)
    # contact_yield: 0.283

    ## The share of a tilt that such a leg pushes back. (0 to 1)
    # righting: 0.049

    ## At which a late foot reaches down. (m/s; 0 to 2; scales)
    # probe_speed: 0.0245

    ## The body stays level up to this slope. (rad; 0 to 0.5)
    # level_slope: 0.2

    ## The share of an error of slope that one stance undoes. (0 to 1)
    # slope_gain: 0.518

    ## The share of the legs' sag that one stance undoes. (0 to 0.5)
    # sag_gain: 0.075

    ## At which standing legs level the body. (1/s; 0 to 30; scales)
    # levelling_rate: 2.72

    ## At which a lasting tilt is trimmed away. (1/s; 0 to 6; scales)
    # trim_rate: 0.219

    ## At which the body regains its height after a bump. (1/s; 0 to 50; scales)
    # height_rate: 15.7

    ## A lurch past this means rough ground. (rad; 0.01 to 1)
    # stumble_tilt: 0.0969

    ## So does a landing this far off its usual height. (m; 0.001 to 0.2; scales)
    # stumble_height: 0.00918

    ## So does losing this share of the speed. (0.05 to 1)
    # stumble_shortfall: 0.135

    ## The lift on rough ground. (m; 0.002 to 0.4; scales)
    # rough_lift: 0.0429

    ## How much higher the body goes there. (m; 0 to 0.2; scales)
    # rough_rise: 0.0

    ## The share by which the period grows there. (-0.2 to 1)
    # rough_slowing: 0.47

    ## The share of a swing in which a foot only rises there. (0 to 0.4)
    # rough_rising: 0.0

    ## It steps this much of its travel further there. (s; 0 to 0.3; scales)
    # rough_reach: 0.00311

    ## The share by which the speed limits shrink there. (0 to 0.8)
    # rough_braking: 0.392

    ## Of the weight, that the feet push with. (0.5 to 1.5)
    # weight_share: 0.957

    ## Against vertical speed. (1/s; 0 to 50; scales)
    # height_damping: 2.87

    ## Against an error of velocity. (1/s; 0 to 30; scales)
    # speed_damping: 4.71

    ## Against roll and pitch. (1/s²; 0 to 2000; scales)
    # tilt_stiffness: 180.0

    ## Against the roll rate. (1/s; 0 to 80; scales)
    # roll_damping: 0.037

    ## Against the pitch rate. (1/s; 0 to 80; scales)
    # pitch_damping: 6.77

    ## Against an error of turn rate. (1/s; 0 to 80; scales)
    # turn_damping: 18.4

    ## 1 pushes the body sideways rather than let it tip. (0 to 1.3)
    # upright: 0.256

    ## The share of the latency by which tilt is predicted. (0 to 1.5)
    # look_ahead: 0.0

    ## 1 expects damping that is under way to act in full. (0 to 2.5)
    # damping_trust: 0.8

    ## Of damping and cmd_vel's limits, until `adapt` has run. (0 to 1)
    # unmeasured_share: 1.0

    ## Of the servos' damping, that is made up for. (0 to 1.6)
    # damping_share: 1.08

    ## The same for their armature. (0 to 1.5)
    # armature_share: 1.16

    ## The same for the legs' inertia. (0 to 1.5)
    # inertia_share: 0.755

    ## While nothing publishes cmd_vel, offer TwistStamped.
    # cmd_vel.stamped: false

    ## The robot stands when cmd_vel is this old. (s; 0.05 to 5)
    # cmd_vel.timeout: 0.5

    ## f_x, outward from the stance. (m; -0.1 to 0.1; scales)
    # paper.foot_x: -0.012

    ## f_y, outward from the stance. (m; -0.1 to 0.15; scales)
    # paper.foot_y: 0.0391

    ## f_z, upward from the stance. (m; -0.1 to 0.1; scales)
    # paper.foot_z: 0.0154

    ## b_x, the box's length. (m; 0.005 to 0.5; scales)
    # paper.box_x: 0.032

    ## b_y, the box's width. (m; 0.005 to 0.5; scales)
    # paper.box_y: 0.0249

    ## b_z, the box's height. (m; 0.002 to 0.3; scales)
    # paper.box_z: 0.0158

    ## t, one cycle of all four feet. (s; 0.15 to 2; scales)
    # paper.period: 0.2

    ## ω_max, the largest turning angle. (rad; 0.05 to 1)
    # paper.max_skew: 0.849
