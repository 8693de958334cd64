"""One imperfect robot, drawn from a seed."""

from dataclasses import dataclass, replace

import numpy as np

from dog_model.arrays import Array
from dog_model.description.rigid import Link
from dog_model.robot import Robot

FRICTION = 0.8
SERVO_TIME_CONSTANT = 0.015
"""s."""
PHYSICS_STEPS = 5
"""For each control tick."""

_JOINT_BIAS = 0.03
"""This and the following are standard deviations: rad."""
_CENTER_SHIFT = 0.004
"""m."""
_RELATIVE_ERROR = 0.08
_GYRO_BIAS = 0.002
"""rad/s."""
_ACCELEROMETER_BIAS = 0.05
"""m/s²."""


@dataclass(frozen=True, eq=False)
class World:
    """The errors that a controller never sees. Seed 0 has none, nor any noise or delay."""

    seed: int
    joint_bias: Array
    """True angle minus the encoder's, rad."""
    body: Link
    segments: tuple[Link, ...]
    """The link after each joint, with its true mass."""
    efforts: Array
    """N m."""
    friction: float
    gyro_bias: Array
    accelerometer_bias: Array

    @classmethod
    def draw(cls, robot: Robot, seed: int) -> "World":
        random = np.random.default_rng([seed, 0])

        def error(deviation: float, count: int) -> Array:
            return random.normal(0.0, deviation if seed else 0.0, count)

        body, *segments = (
            replace(link, mass=link.mass * factor, inertia=_credible_inertia(robot, link) * factor)
            for link, factor in zip(robot.links, 1 + error(_RELATIVE_ERROR, 13), strict=True)
        )
        return cls(
            seed=seed,
            joint_bias=error(_JOINT_BIAS, 12),
            body=replace(body, center=body.center + np.append(error(_CENTER_SHIFT, 2), 0.0)),
            segments=tuple(segments),
            efforts=np.array(robot.joint_efforts) * (1 + error(_RELATIVE_ERROR, 12)),
            friction=FRICTION * (1 + float(error(_RELATIVE_ERROR, 1)[0])),
            gyro_bias=error(_GYRO_BIAS, 3),
            accelerometer_bias=error(_ACCELEROMETER_BIAS, 3),
        )


def _credible_inertia(robot: Robot, link: Link) -> Array:
    """Hobby models often hold placeholders, such as 100 kg m². A ball's then stands in."""
    span = 1.5 * robot.hip_to_hip if link is robot.body else robot.leg_length / 2
    if np.trace(link.inertia) <= 6 * link.mass * span**2:
        return link.inertia
    return 0.05 * link.mass * span**2 * np.eye(3)
