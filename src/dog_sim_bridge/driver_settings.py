"""The settings of the two drivers."""

from abc import abstractmethod
from typing import ClassVar, Literal

from dog_model.allowance import Allowance
from dog_model.kinds import EngineName, MapSource
from dog_model.robot import Robot
from dog_model.settings import Settings, setting
from dog_sim_bridge.estimation import PRESS, RELEASE
from dog_sim_bridge.gate import GateSettings

LinkName = Literal["topics", "go2", "feetech", "dynamixel"]
CommandType = Literal["position_controller", "trajectory", "joint_state"]
PoseSource = Literal["mocap", "odometry", "localiser", "legs"]
ContactSource = Literal["force", "bool", "none"]

_SPEED_SHARE = 0.75
"""This and the next are shares of a simulated robot's settings. Links delay commands."""
_CORRECTION_SHARE = 0.4
"""A jittery link drags the learner's correction to its bound."""


class DriverSettings(Settings):
    terrain: str = setting("", "", "A height map file; empty for a flat floor.")
    map_source: MapSource = setting(
        "file",
        "",
        "Where the robot's map comes from: file (the terrain), camera (the elevation mapper) or"
        " topic (another mapper). With the last two, the terrain is withheld from it.",
    )
    publish_odom_tf: bool = setting(True, "", "Publishes the transform from odom to base_link.")
    publish_link_tf: bool = setting(True, "", "Publishes the links' transforms.")
    publish_map_tf: bool = setting(True, "", "Publishes an identity from map to odom.")
    publish_description: bool = setting(True, "", "Publishes robot_description.")

    @property
    def has_map(self) -> bool:
        return bool(self.terrain) or self.map_source != "file"

    @abstractmethod
    def allowance(self, robot: Robot) -> Allowance: ...


class SimSettings(DriverSettings):
    section: ClassVar[str] = "sim_driver"

    engine: EngineName = setting("pybullet", "", "pybullet or mujoco.")
    seed: int = setting(0, "", "The world: 0 is the perfect robot, others have errors.", 0)
    start_x: float = setting(0.0, "m", "Where the robot starts.", -1e8, 1e8)
    start_y: float = setting(0.0, "m", "Where the robot starts.", -1e8, 1e8)
    start_yaw: float = setting(0.0, "rad", "Which way it faces at first.", -6.3, 6.3)
    real_time_factor: float = setting(1.0, "", "Simulated seconds for each real one.", 0.01, 100.0)
    publish_clock: bool = setting(True, "", "Publishes /clock. Only one simulator may.")

    def allowance(self, robot: Robot) -> Allowance:
        world = world_name(self.engine, self.seed, robot)
        return robot.sensors.restricted(Allowance(world, terrain=self.has_map))


class SimGateSettings(GateSettings):
    section: ClassVar[str] = "sim_driver.gate"


class HardwareSettings(DriverSettings):
    section: ClassVar[str] = "hardware_driver"

    publish_map_tf: bool = setting(
        False, "", "Publishes an identity from map to odom. Never with a localiser."
    )
    link: LinkName = setting("topics", "", "To the servos: topics, go2, feetech or dynamixel.")
    plant: str = setting("", "", "An omnidog.plants entry point, used in place of the link.")
    command_type: CommandType = setting(
        "position_controller", "", "position_controller, trajectory or joint_state."
    )
    pose_source: PoseSource = setting(
        "mocap",
        "",
        "mocap (PoseStamped), odometry (Odometry), localiser (PoseWithCovarianceStamped) or legs.",
    )
    contact_source: ContactSource = setting(
        "force", "", "force (WrenchStamped), bool (Bool), or none."
    )
    slow_down: bool = setting(
        True, "", "Every node takes 0.75 of its speeds, which were found in a simulator."
    )
    state_timeout: float = setting(
        0.08, "s", "Stops when the joints or the IMU are silent for this long.", 0.02, 1.0
    )
    pose_timeout: float = setting(0.08, "s", "Stops when the pose is silent this long.", 0.02, 1.0)

    def sensed(self, robot: Robot) -> Robot:
        """With the sensors that are left, where a source is `legs` or `none`."""
        name, posed = robot.sensors.name, self.pose_source != "legs" or bool(self.plant)
        if name == "mocap" and not posed:
            name = "onboard"
        if name == "onboard" and self.contact_source == "none":
            name = "encoders"
        return robot.with_sensors(name, robot.sensors.localiser and posed)

    def allowance(self, robot: Robot) -> Allowance:
        sensors, share = self.sensed(robot).sensors, _SPEED_SHARE if self.slow_down else 1.0
        no_feet = "contact_source is none" * (sensors.feet and self.contact_source == "none")
        allowance = Allowance(
            speed_share=share,
            cruise_share=share,
            correction_share=_CORRECTION_SHARE,
            terrain=self.has_map,
            map_is_odom=not self.publish_map_tf,
            no_crawl=no_feet,
            no_learning=no_feet,
        )
        return sensors.restricted(allowance)


class TopicSettings(Settings):
    section: ClassVar[str] = "hardware_driver.topics"

    joint_states: str = setting("hw/joint_states", "", "The joints' angles.")
    commands: str = setting("hw/commands", "", "The joints' targets, in the form of command_type.")
    imu: str = setting("hw/imu", "", "The gyro and the accelerometer.")
    pose: str = setting("hw/pose", "", "Motion capture, or a localiser.")
    odometry: str = setting("hw/odom", "", "The robot's own odometry.")
    feet: str = setting("hw/foot_{leg}", "", "Each foot's force or contact: fl, fr, bl and br.")


class JointSettings(Settings):
    """Lists follow the legs fl, fr, bl and br, each with its hip roll, hip pitch and knee."""

    section: ClassVar[str] = "hardware_driver.joints"

    names: list[str] = setting([], "", "The hardware's twelve; else the URDF's or the link's.")
    signs: list[float] = setting([], "", "1 or -1: hardware angle = sign * URDF angle + offset.")
    offsets: list[float] = setting([], "rad", "What the hardware reads at the URDF's zero.")
    command_order: list[str] = setting([], "", "The position controller's own list of joints.")


class SensorSettings(Settings):
    section: ClassVar[str] = "hardware_driver.sensors"

    marker_position: list[float] = setting([], "m", "x, y, z of the tracked frame on the body.")
    marker_rpy: list[float] = setting([], "rad", "Its roll, pitch and yaw on the body.")
    imu_rpy: list[float] = setting([], "rad", "The IMU's roll, pitch and yaw on the body.")
    gyro_unit: Literal["rad/s", "deg/s"] = setting("rad/s", "", "rad/s or deg/s.")
    accelerometer_unit: Literal["m/s2", "g"] = setting("m/s2", "", "m/s2 or g.")
    force_scale: float = setting(1.0, "", "Newtons for each unit of a foot's sensor.", 1e-9)
    force_zeros: list[float] = setting([], "", "What each of the four reads in the air.")
    press: float = setting(
        PRESS, "", "A contact begins above this share of the weight.", 0.001, 0.3
    )
    release: float = setting(RELEASE, "", "It ends below this share.", 0.0, 0.3)


class HardwareGateSettings(GateSettings):
    section: ClassVar[str] = "hardware_driver.gate"


def world_name(simulator: str, seed: int, robot: Robot) -> str:
    """Each simulated world keeps its own fit under this name."""
    servos = "" if robot.actuator.ideal else f"-{robot.actuator.name}"
    return f"{simulator}-{seed}{servos}"
