"""What flows through the 100 Hz loop. Plain floats, since NumPy is slower at this size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dog_model.geometry.arrays import Array

TICK = 0.01
"""The control period, s."""

LONGEST_TICK = 3 * TICK
"""After a gap in the state, a gait goes on from where it was, by no more than this, s."""

GRAVITY = 9.81
"""m/s²."""

LEGS = ("fl", "fr", "bl", "br")
"""The order of legs everywhere. Joint vectors hold hip roll, hip pitch and knee for each."""

FALL_TILT = 1.0
"""Roll or pitch, rad, past which the robot has fallen."""

Vector3 = tuple[float, float, float]
ZERO: Vector3 = (0.0, 0.0, 0.0)
UNKNOWN: Vector3 = (math.nan, math.nan, math.nan)


class Pose2D(NamedTuple):
    """A place on the floor, m, and a heading, rad."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0


class BodyVelocity(NamedTuple):
    """Forward and leftward speed, m/s, in the body's level frame; turn rate, rad/s."""

    x: float = 0.0
    y: float = 0.0
    yaw: float = 0.0

    def plus(self, other: "BodyVelocity") -> "BodyVelocity":
        return BodyVelocity(self.x + other.x, self.y + other.y, self.yaw + other.yaw)


STILL = BodyVelocity()


class BodyPose(NamedTuple):
    """How the body is carried: its height over the usual one, m, and its angles, rad.

    Roll and pitch are from the level. Yaw is from the feet, and counts only while standing.
    """

    height: float = 0.0
    roll: float = 0.0
    pitch: float = 0.0
    yaw: float = 0.0


UPRIGHT = BodyPose()


class Fix(NamedTuple):
    """The body's pose from outside the robot: from a localiser, say. It may be late."""

    time: float
    """When the body was there, on the clock of `RobotState.time`, s."""
    position: Vector3
    """m."""
    rpy: Vector3
    """rad."""
    planar: bool = True
    """Only x, y and yaw count."""
    deviations: Sequence[float] | None = None
    """Of x, y, z, roll, pitch and yaw; infinite where unknown. None: those of `NoiseSettings`."""


class Covariances(NamedTuple):
    """Of an estimate. Each is 6 x 6, as in nav_msgs/Odometry."""

    pose: Array
    """Of the position, and of a small turn about odom's axes."""
    twist: Array
    """Of the velocity and the angular velocity, in the body's frame."""


@dataclass(slots=True)
class RobotState:
    """One sample of the robot. What its sensors don't give is NaN, until it is estimated."""

    time: float
    """When it was sampled, s."""
    position: Vector3
    """The body's origin in `odom`, m."""
    rpy: Vector3
    """The body's roll, pitch and yaw in `odom`, rad."""
    velocity: Vector3
    """The body's estimated velocity in `odom`, m/s."""
    gyro: Vector3
    """Angular velocity in the body's frame, rad/s."""
    acceleration: Vector3
    """Specific force in the body's frame, m/s²: +g on z at rest."""
    joints: Sequence[float]
    """Twelve angles, rad, in `Robot.joint_names` order, with the URDF's signs and zeros."""
    contacts: Sequence[bool]
    foot_forces: Sequence[float]
    """Normal force on each foot, N."""
    fix: Fix | None = None
    """The localiser's newest. The same one may be given again and again."""
    covariances: Covariances | None = field(default=None, compare=False)
    """The estimator's filter gives them. A second estimator passes such a state on as it is."""

    @property
    def pose(self) -> Pose2D:
        return Pose2D(self.position[0], self.position[1], self.rpy[2])

    @property
    def toppled(self) -> bool:
        return abs(self.rpy[0]) > FALL_TILT or abs(self.rpy[1]) > FALL_TILT


def wrap_angle(angle: float) -> float:
    """The same direction in [-π, π)."""
    return (angle + math.pi) % math.tau - math.pi


def rotate(x: float, y: float, angle: float) -> tuple[float, float]:
    """The planar vector turned anticlockwise by `angle`."""
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * x - sin * y, sin * x + cos * y


def clamp(value: float, most: float) -> float:
    """Within ±`most`."""
    return value if -most < value < most else -most if value <= -most else most
