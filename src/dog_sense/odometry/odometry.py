"""The filter's parts, chained for one set of sensors."""

import math
from collections.abc import Sequence

import numpy as np

from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.sensors import NoiseSettings
from dog_model.state import TICK, Covariances, Pose2D, RobotState, Vector3
from dog_sense.odometry import kalman as parts
from dog_sense.odometry.contacts import new_ground, share_weight
from dog_sense.odometry.footing import Trust, correct, new_footing
from dog_sense.odometry.inertial import new_imu, predict
from dog_sense.odometry.kalman import Pose
from dog_sense.odometry.legs import new_legs, place_feet
from dog_sense.odometry.rest import SAMPLES, Rest
from dog_sense.odometry.servos import hold, new_servos, predict_joints

_MEASURED = Trust(0.00015, 0.1, 0.1, 1.0, 0.01, 0.005, 0.0)
_PREDICTED = Trust(0.0005, 0.5, 0.5, 1.0, 0.05, 0.03, 0.0)
_FIRST_SPEED, _FIRST_TILT, _FIRST_HEIGHT = 0.02, 0.03, 0.003
"""Standard deviations at the start: m/s, rad, and m at size 1."""
_LEGS_TURN, _LEGS_TURN_BIAS, _UNFELT = 0.5, 0.05, 10.0
"""Without an IMU: the noise and the bias of the legs' turn rate, rad/s; the acceleration, m/s²."""
_MOST_REPEATS = 3
"""Of the joints' angles. After that they are taken to be still."""
_TOUCH = 0.03
"""The share of the weight from which an estimated load is a contact."""


class Odometry:
    def __init__(self, robot: Robot, noise: NoiseSettings) -> None:
        self._robot, self._sensors, self._noise = robot, robot.sensors, noise
        self._trust = _MEASURED if robot.sensors.encoders else _PREDICTED
        self.kalman, self._legs = parts.new_filter(), new_legs(robot)
        self._footing, self._ground = new_footing(self._trust, robot.size), new_ground(robot)
        self._imu = new_imu(
            noise.gyro, noise.accelerometer, noise.gyro_bias, noise.accelerometer_bias
        )
        if not robot.sensors.imu:
            self._imu = new_imu(0.0, _UNFELT, 0.0, 0.0)
            self._imu["turn_noise"][2] = _LEGS_TURN**2 * TICK
        self._servos, self._rest = new_servos(robot), Rest(noise.gyro)
        self._turn_noise = noise.gyro if robot.sensors.imu else _LEGS_TURN
        self._commanded, self._repeats = False, 0
        # Looking a field up takes longer than filling it.
        self._state, self._turn = self.kalman["state"], self.kalman["turn"]
        self._gyro, self._acceleration = self._imu["gyro"], self._imu["acceleration"]
        self._joints, self._loads = self._legs["joints"], self._legs["loads"]
        self._command = self._servos["command"]

    def begin(
        self,
        raw: RobotState,
        command: Sequence[float] | None,
        start: Pose2D,
        terrain: HeightMap | None,
    ) -> None:
        """At rest at `start`, on the terrain or else on ground of height zero."""
        robot, noise, trust = self._robot, self._noise, self._trust
        self._take(raw, command)
        x, y, z = self._acceleration.tolist()
        tilt = math.atan2(y, z), math.atan2(-x, math.hypot(y, z))
        self._turn[:] = rpy_matrix(*tilt, start.yaw).ravel()
        for _ in range(2 if self._sensors.encoders else 20):  # Predicted legs take up the weight.
            self._feel(raw, TICK)
        feet = self._legs["feet"].reshape(4, 3)
        self._state[parts.FEET : parts.FEET + 12] = feet.ravel()
        ground = terrain.height_at(*(feet[:, :2] + start[:2]).T) if terrain else 0.0
        height = np.median(np.nan_to_num(ground) + robot.foot_radius - feet[:, 2])
        self._state[:3] = start.x, start.y, height
        spreads = np.zeros(parts.SIZE)
        spreads[parts.POSITION + 2] = _FIRST_HEIGHT * robot.size
        spreads[parts.VELOCITY : parts.VELOCITY + 3] = _FIRST_SPEED
        if self._sensors.imu:
            spreads[parts.TURN : parts.YAW] = _FIRST_TILT
            spreads[parts.GYRO_BIAS : parts.GYRO_BIAS + 3] = noise.gyro_bias
            spreads[parts.ACCELEROMETER_BIAS : parts.FEET] = noise.accelerometer_bias
        spreads[parts.FEET : parts.SLIP] = trust.foot * robot.size
        spreads[parts.SLIP : parts.JOINT_BIASES] = trust.side_creep
        spreads[[parts.SLIP, parts.SLIP + 4]] = trust.creep
        spreads[parts.JOINT_BIASES :] = trust.joint_bias
        self.kalman["covariance"][:] = np.diag(spreads**2)

    def advance(self, raw: RobotState, command: Sequence[float] | None, elapsed: float) -> None:
        before = self._joints.tolist()
        self._take(raw, command)
        predict(self.kalman, self._imu, elapsed, self._rest.resting)
        # A link that bridges a lost sample gives the last one again.
        repeated = self._sensors.encoders and self._joints.tolist() == before
        self._repeats = (self._repeats + 1) % (_MOST_REPEATS + 1) if repeated else 0
        if self._repeats:
            return
        self._feel(raw, elapsed)
        correct(self.kalman, self._legs, self._footing, self._imu, elapsed)
        if not self._sensors.imu:
            self._turn_by_legs(elapsed)
        elif mean := self._rest.update(self._joints.tolist(), self._gyro.tolist()):
            self._learn_gyro_bias(mean)

    def covariances(self) -> Covariances:
        pose, twist = np.zeros((6, 6)), np.zeros((6, 6))
        parts.copy_covariances(self.kalman, self._turn_noise, pose, twist)
        return Covariances(pose, twist)

    def completed(
        self, raw: RobotState, pose: Pose, turn: float, covariances: Covariances
    ) -> RobotState:
        """With that pose, whose heading is the filter's plus `turn`, rad."""
        _, _, _, vx, vy, vz, _, _, _, bx, by, bz = self._state[:12].tolist()
        (p, q, r), (ax, ay, az) = self._gyro.tolist(), self._acceleration.tolist()
        contacts, forces = raw.contacts, raw.foot_forces
        if not self._sensors.feet:
            loads, weight = self._loads.tolist(), self._robot.weight
            contacts, forces = [load > _TOUCH for load in loads], [load * weight for load in loads]
        cos, sin = math.cos(turn), math.sin(turn)
        velocity = (cos * vx - sin * vy, sin * vx + cos * vy, vz)
        gyro, joints = (p - bx, q - by, r - bz), self._joints.tolist()
        if self._sensors.encoders:
            joints = raw.joints
        return RobotState(
            raw.time, pose[:3], pose[3:], velocity, gyro, (ax, ay, az), joints, contacts, forces,
            raw.fix, covariances,
        )  # fmt: skip

    def _take(self, raw: RobotState, command: Sequence[float] | None) -> None:
        """In place of a sample that isn't finite, the last one holds."""
        if self._sensors.imu and math.isfinite(sum(raw.gyro) + sum(raw.acceleration)):
            self._gyro[:], self._acceleration[:] = raw.gyro, raw.acceleration
        if self._sensors.encoders and math.isfinite(sum(raw.joints)):
            self._joints[:] = raw.joints
        if command is not None and not self._sensors.feet:
            self._command[:] = command
            if not self._commanded:
                hold(self._servos, list(command))
        self._commanded = command is not None

    def _feel(self, raw: RobotState, elapsed: float) -> None:
        """Where the feet are, and what they bear."""
        if self._commanded and not self._sensors.encoders:
            predict_joints(self._servos, self._legs, self._ground, self._imu)
        place_feet(self._legs, self._turn)
        if not self._sensors.feet:
            share_weight(self._legs, self._ground, self._imu, elapsed)
        elif math.isfinite(sum(raw.foot_forces)):
            weight = self._robot.weight
            feet = zip(raw.foot_forces, raw.contacts, strict=True)
            self._loads[:] = [force / weight if touching else 0.0 for force, touching in feet]
        else:  # Switches.
            self._loads[:] = [0.5 * touching for touching in raw.contacts]

    def _turn_by_legs(self, elapsed: float) -> None:
        """Standing feet that seem to circle tell that the body turns the other way."""
        feet, moves = (
            self._legs[name].reshape(4, 3)[:, :2] @ (1, 1j) for name in ("feet", "moves")
        )
        loads = self._loads
        arms = feet - loads @ feet / loads.sum()
        spread = loads @ abs(arms) ** 2 + (0.1 * self._robot.stance_radius) ** 2
        self._gyro[2] -= 0.5 * (loads @ (arms.conj() * moves).imag) / (spread * elapsed)

    def _learn_gyro_bias(self, mean: Vector3) -> None:
        variance, covariance = 2 * self._noise.gyro**2 / SAMPLES, self.kalman["covariance"]
        for i, reading in enumerate(mean, parts.GYRO_BIAS):
            miss = reading - self._state[i]
            if miss**2 > 16 * (variance + covariance[i, i]):  # A cheaper gyro than it was told of.
                covariance[i, i] += miss**2
            self.kalman["row"][i] = 1.0
            parts.observe(self.kalman, miss, variance)
        parts.settle(self.kalman)
