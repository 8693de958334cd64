"""The filter's parts, chained for one set of sensors."""

import math
from collections.abc import Sequence

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.height_map import HeightMap
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.sensing.sensors import NoiseSettings
from dog_model.state import TICK, Covariances, Pose2D, RobotState
from dog_sense.legs.feeling import Feeling
from dog_sense.odometry import kalman as parts
from dog_sense.odometry.footing import correct, follow_slope, new_footing
from dog_sense.odometry.inertial import new_imu, predict
from dog_sense.odometry.rest import SAMPLES, Means, Rest
from dog_sense.odometry.trust import trust_of
from dog_sense.records import Boxed, boxed

_FIRST_SPEED, _FIRST_TILT, _FIRST_HEIGHT = 0.02, 0.03, 0.003
"""Standard deviations at the start: m/s, rad, and m at size 1."""
_LEGS_TURN, _JOLTS = 0.5, 10.0
"""Without an IMU: the noise of the legs' turn rate, rad/s, and the acceleration, m/s²."""
_LOST_SPEED, _LOST_TILT = 0.03, 0.1
"""Errors at rest that no noise explains: m/s, and rad."""
_LONGEST_MOTION, _UNSEEN_ACCELERATION, _UNSEEN_TURN = 0.3, 3.0, 0.7
"""In a gap: the time until the robot has stopped, s; and standard deviations, m/s² and rad/s."""
_ABSURD = 1000.0
"""m/s² or rad/s."""
_LONGEST_REPEAT = 3.5 * TICK
"""A link that bridges lost samples repeats the joints. After this, s, they are really still."""


class Odometry:
    def __init__(self, robot: Robot, noise: NoiseSettings) -> None:
        self._robot, self._sensors, self._noise = robot, robot.sensors, noise
        self._trust = trust_of(robot)
        self.kalman, self._footing = parts.new_filter(), new_footing(self._trust, robot.size)
        if robot.sensors.imu:
            self._turn_noise, self._imu = noise.gyro, new_imu(noise)
        else:
            self._turn_noise = _LEGS_TURN
            self._imu = new_imu(noise.changed(accelerometer=_JOLTS))
            self._imu["turn_noise"] = 0.0, 0.0, _LEGS_TURN**2 * TICK
            self._imu["gyro_drift"] = self._imu["accelerometer_drift"] = 0.0
        # Looking a field up takes longer than filling it.
        self._state, self._turn = self.kalman["state"], self.kalman["turn"]
        self._gyro, self._acceleration = self._imu["gyro"], self._imu["acceleration"]
        self._velocity = self._state[parts.VELOCITY : parts.TURN]
        self.feeling = Feeling(robot, self._turn, self._imu["force"], self._velocity)
        self._rest = Rest(noise.gyro)
        self._unfelt = 0.0
        """Since the legs last corrected the filter, s."""
        legs, ground = self.feeling.legs, self.feeling.ground
        self._boxes = boxed(self.kalman, self._imu, self._footing, legs, ground)

    def begin(
        self,
        raw: RobotState,
        command: Sequence[float] | None,
        start: Pose2D,
        terrain: HeightMap | None,
    ) -> None:
        """At rest at `start`, on the terrain or else on ground of height zero."""
        self._take_imu(raw)
        self._level(self._acceleration, start.yaw)
        self.feeling.begin(raw, command)
        feet = self.feeling.feet
        self._state[parts.FEET : parts.SLIP] = feet.ravel()
        ground = terrain.height_at(*(feet[:, :2] + start[:2]).T) if terrain else 0.0
        height = np.median(np.nan_to_num(ground) + self._robot.foot_radius - feet[:, 2])
        self._state[:3] = start.x, start.y, height
        self.kalman["covariance"][:] = np.diag(self._first_deviations() ** 2)

    def advance(self, raw: RobotState, command: Sequence[float] | None, elapsed: float) -> None:
        sensors, feeling = self._sensors, self.feeling
        self._take_imu(raw)
        kalman, imu, footing, legs, ground = self._boxes
        _predict(kalman, imu, elapsed, self._rest.resting)
        self._unfelt += elapsed
        if feeling.take(raw, command) or self._unfelt > _LONGEST_REPEAT:
            feeling.feel(raw, self._unfelt)
            _correct(kalman, footing, legs, ground, self._unfelt, not sensors.feet)
            if not sensors.imu:
                self._gyro[2] += 0.5 * feeling.unseen_turn() / self._unfelt
            self._unfelt = 0.0
        if sensors.imu and (
            means := self._rest.update(feeling.joints, self._gyro, self._acceleration)
        ):
            self._check_at_rest(means)

    def miss(self, gap: float) -> None:
        """No sample has come for so long, s. Whatever the robot did meanwhile is unknown."""
        spreads, gap = np.zeros(parts.SIZE), min(gap, _LONGEST_MOTION)
        spreads[: parts.VELOCITY] = gap * np.linalg.norm(self._velocity)
        spreads[parts.VELOCITY : parts.TURN] = gap * _UNSEEN_ACCELERATION
        spreads[parts.TURN : parts.GYRO_BIAS] = gap * _UNSEEN_TURN * self._sensors.imu
        spreads[parts.FEET : parts.SLIP] = self._robot.leg_length
        self.kalman["covariance"] += np.diag(spreads**2)

    @property
    def pose(self) -> parts.Pose:
        return _pose(self._boxes[0])

    def covariances(self) -> Covariances:
        both = np.zeros((2, 6, 6))
        _copy_covariances(self._boxes[0], self._turn_noise, both)
        return Covariances(both[0], both[1])

    def completed(
        self, raw: RobotState, pose: parts.Pose, turn: float, covariances: Covariances
    ) -> RobotState:
        """With that pose, whose heading is the filter's plus `turn`, rad."""
        _, _, _, vx, vy, vz, _, _, _, bx, by, bz = self._state[:12].tolist()
        (p, q, r), (ax, ay, az) = self._gyro.tolist(), self._acceleration.tolist()
        contacts, forces = self.feeling.contacts_and_forces(raw)
        cos, sin = math.cos(turn), math.sin(turn)
        return RobotState(
            time=raw.time,
            position=pose[:3],
            rpy=pose[3:],
            velocity=(cos * vx - sin * vy, sin * vx + cos * vy, vz),
            gyro=(p - bx, q - by, r - bz),
            acceleration=(ax, ay, az),
            joints=raw.joints if self._sensors.encoders else self.feeling.joints,
            contacts=contacts,
            foot_forces=forces,
            fix=raw.fix,
            covariances=covariances,
        )

    def _first_deviations(self) -> Array:
        trust, size, spreads = self._trust, self._robot.size, np.zeros(parts.SIZE)
        spreads[parts.POSITION + 2] = _FIRST_HEIGHT * size
        spreads[parts.VELOCITY : parts.TURN] = _FIRST_SPEED
        if self._sensors.imu:
            spreads[parts.TURN : parts.YAW] = _FIRST_TILT
            spreads[parts.GYRO_BIAS : parts.ACCELEROMETER_BIAS] = self._noise.gyro_bias
            spreads[parts.ACCELEROMETER_BIAS : parts.FEET] = self._noise.accelerometer_bias
        along, across, up = trust.creep
        spreads[parts.FEET : parts.SLIP] = trust.foot * size
        spreads[parts.SLIP : parts.JOINT_BIASES] = along, across, up, across, along, up
        spreads[parts.JOINT_BIASES : parts.DRIFT] = trust.joint_bias
        spreads[parts.DRIFT :] = trust.drift
        return spreads

    def _take_imu(self, raw: RobotState) -> None:
        """In place of a sample that no IMU could give, the last one holds."""
        if self._sensors.imu and math.hypot(*raw.gyro, *raw.acceleration) < _ABSURD:
            self._gyro[:], self._acceleration[:] = raw.gyro, raw.acceleration

    def _level(self, gravity: Array, yaw: float) -> None:
        x, y, z = gravity.tolist()
        tilt = math.atan2(y, z), math.atan2(-x, math.hypot(y, z))
        self._turn[:] = rpy_matrix(*tilt, yaw).ravel()

    def _check_at_rest(self, means: Means) -> None:
        """A filter that moves or leans while the robot doesn't has lost track, and starts anew."""
        upright = self._turn[6:] @ means.acceleration / (np.linalg.norm(means.acceleration) + 1e-9)
        if upright < math.cos(_LOST_TILT) or np.linalg.norm(self._velocity) > _LOST_SPEED:
            kept, covariance = [0, 1, 2, parts.YAW], self.kalman["covariance"]
            variances = self._first_deviations() ** 2
            variances[kept] += covariance.diagonal()[kept]
            variances[parts.FEET : parts.SLIP] = self._robot.leg_length**2
            self._level(means.acceleration, self.pose[5])
            covariance[:], self._state[parts.VELOCITY :] = np.diag(variances), 0.0
        self._learn_gyro_bias(means.gyro)

    def _learn_gyro_bias(self, mean: Array) -> None:
        variance, covariance = 2 * self._noise.gyro**2 / SAMPLES, self.kalman["covariance"]
        for i, reading in enumerate(mean, parts.GYRO_BIAS):
            miss = reading - self._state[i]
            if miss**2 > 16 * (variance + covariance[i, i]):  # A cheaper gyro than it was told of.
                covariance[i, i] += miss**2
            self.kalman["row"][i] = 1.0
            parts.observe(self.kalman, miss, variance)
        parts.settle(self.kalman)


@kernel
def _predict(kalman: Boxed, imu: Boxed, elapsed: float, resting: bool) -> None:
    predict(kalman[0], imu[0], elapsed, resting)


@kernel
def _correct(
    kalman: Boxed, footing: Boxed, legs: Boxed, ground: Boxed, elapsed: float, knows_slope: bool
) -> None:
    correct(kalman[0], legs[0], footing[0], elapsed)
    if knows_slope:
        follow_slope(kalman[0], footing[0], ground[0])


@kernel
def _pose(kalman: Boxed) -> parts.Pose:
    return parts.filtered_pose(kalman[0])


@kernel
def _copy_covariances(kalman: Boxed, gyro_noise: float, both: Array) -> None:
    parts.copy_covariances(kalman[0], gyro_noise, both)
