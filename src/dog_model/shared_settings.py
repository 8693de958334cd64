"""The settings that all of a robot's nodes must agree on."""

from typing import ClassVar

from dog_model.kinds import GaitName, SensorsName
from dog_model.robot import Robot, load_robot
from dog_model.sensing.sensors import NoiseSettings
from dog_model.servos.actuator import Actuator, ActuatorSettings, actuator_named
from dog_model.settings import Settings, Values, setting


class SharedSettings(Settings):
    section: ClassVar[str] = "/**"

    robot: str = setting("", "", "A URDF or xacro file; empty for LittleDog.")
    actuator: str = setting(
        "", "", "littledog, unitree, sts3215 or pwm. Empty: a simulator chooses a likely one."
    )
    sensors: SensorsName = setting("mocap", "", "mocap, onboard, encoders, imu or none.")
    localiser: bool = setting(False, "", "An outside pose, at any rate and lag, is fused too.")
    gait: GaitName = setting("default", "", "The trot: default or paper.")
    basis: str = setting("", "", "A basis file from train or setup; empty for the shipped one.")
    frame_prefix: str = setting("", "", "Goes before every frame but map, to tell robots apart.")


def robot_of(values: Values) -> Robot:
    """The URDF, the actuator and the sensors that the shared settings name."""
    shared = SharedSettings.sized(1.0, values.get(SharedSettings.section))
    robot = load_robot(shared.robot, shared.actuator, values.get(ActuatorSettings.section))
    return robot.with_sensors(shared.sensors, shared.localiser, values.get(NoiseSettings.section))


def actuator_values(actuator: Actuator) -> Values:
    """The shared settings that stand for it: its name, and any figures that differ."""
    named = actuator_named(actuator.name)
    figures = {name: getattr(actuator, name) for name in ActuatorSettings.model_fields}
    changed = {name: value for name, value in figures.items() if value != getattr(named, name)}
    if "dry_friction" in changed:
        changed["knee_dry_friction"] = actuator.knee_dry_friction
    return {SharedSettings.section: {"actuator": actuator.name}, ActuatorSettings.section: changed}
