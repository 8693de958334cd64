"""The robot that a driver's parameter file describes, as seen from the robot's side."""

from dog_model.errors import InputError
from dog_model.geometry.rotations import matrix_rpy, rpy_matrix
from dog_model.robot import Robot
from dog_model.settings import SettingsT, Values
from dog_model.state import LEGS, RobotState, Vector3
from dog_sim_bridge.driver_settings import (
    HardwareSettings,
    JointSettings,
    SensorSettings,
    TopicSettings,
)
from dog_sim_bridge.hardware import mock
from dog_sim_bridge.hardware.imu_units import ACCELEROMETER_UNITS, GYRO_UNITS
from dog_sim_bridge.hardware.wiring import JointMap


class MockWiring:
    def __init__(self, robot: Robot, values: Values) -> None:
        self._robot, self._values = robot, values
        self.driver, self.topics = self.settings(HardwareSettings), self.settings(TopicSettings)
        if self.driver.plant:
            raise InputError("there is no mock of a plant; it brings its own robot")
        self.joint_map = JointMap(robot, self.settings(JointSettings), self.driver.link)
        self._sensors = sensors = self.settings(SensorSettings)
        self._to_imu = rpy_matrix(*sensors.imu_rpy or (0.0, 0.0, 0.0)).T
        self._marker_turn = rpy_matrix(*sensors.marker_rpy or (0.0, 0.0, 0.0))

    def settings(self, group: type[SettingsT]) -> SettingsT:
        return group.sized(self._robot.size, self._values.get(group.section))

    def imu(self, state: RobotState) -> tuple[list[float], list[float]]:
        """What its gyro and its accelerometer read."""
        gyro = self._to_imu @ state.gyro / GYRO_UNITS[self._sensors.gyro_unit]
        unit = ACCELEROMETER_UNITS[self._sensors.accelerometer_unit]
        return gyro.tolist(), (self._to_imu @ state.acceleration / unit).tolist()

    def marker(self, position: Vector3, rpy: Vector3) -> tuple[Vector3, Vector3]:
        """The tracked frame's pose, from the body's."""
        turn = rpy_matrix(*rpy)
        x, y, z = (position + turn @ (self._sensors.marker_position or (0.0, 0.0, 0.0))).tolist()
        return (x, y, z), matrix_rpy(turn @ self._marker_turn)

    def foot(self, leg: int, force: float) -> float:
        """What its sensor reads under that force, N."""
        return (self._sensors.force_zeros or [0.0] * 4)[leg] + force / self._sensors.force_scale


def calibrated(robot: Robot, values: Values) -> Values:
    """Servos whose wiring is left to `omnidog calibrate` are shuffled, flipped and offset."""
    wiring, section = MockWiring(robot, values), JointSettings.section
    if wiring.driver.link == "go2" or not wiring.joint_map.uncalibrated:
        return values
    servos = list(wiring.joint_map.command_names)
    signs, errors = mock.WIRING[section]["signs"], mock.WIRING[section]["offsets"]
    # A builder fits each horn with the servo near its middle, and the leg near its stance.
    terms = zip(errors, signs, robot.standing_joints, strict=True)
    joints = {
        "names": [servos[motor] for motor in mock.MOTORS],
        "signs": signs,
        "offsets": [round(error - sign * angle, 4) for error, sign, angle in terms],
        "command_order": servos,
    }
    return values | {section: joints}


def faulty_forces(robot: Robot, state: RobotState, faults: mock.FaultSettings) -> list[float]:
    """What the sensors of the four legs feel, N."""
    forces = [state.foot_forces[leg ^ faults.swapped_feet] for leg in range(4)]
    terms = zip(LEGS, forces, strict=True)
    return [robot.weight if leg == faults.stuck_foot else force for leg, force in terms]
