"""One imperfect robot, drawn from a seed."""

from dataclasses import dataclass, replace

import numpy as np

from dog_model.description.rigid import Link
from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.servos.actuator import Actuator
from dog_model.state import TICK

FRICTION = 0.8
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
_ROBOT_SPREAD, _JOINT_SPREAD = 0.2, 0.05
"""Of the logarithm of a real servo's figures: for the whole robot, and for each joint."""
_MOST_EXTRA_TICKS = 2
"""Of a real servo's latency."""


@dataclass(frozen=True, eq=False)
class Servos:
    """The true figures of the twelve joints, in the units of `Actuator`."""

    stiffness: Array
    damping: Array
    armature: Array
    dry_friction: Array
    backlash: Array
    command_delay: int
    """The ticks of latency beyond the one by which the sensors are late."""

    @classmethod
    def draw(cls, actuator: Actuator, seed: int) -> "Servos":
        random, varies = np.random.default_rng([seed, 3]), seed != 0 and not actuator.ideal
        errors = random.normal(0, _ROBOT_SPREAD, (5, 1)) + random.normal(0, _JOINT_SPREAD, (5, 12))
        stiffness, damping, armature, friction, backlash = np.exp(varies * errors)
        extra_ticks = varies * int(random.integers(_MOST_EXTRA_TICKS + 1))
        return cls(
            stiffness * actuator.stiffness,
            damping * actuator.damping,
            armature * actuator.armature,
            friction * np.array(actuator.dry_frictions),
            backlash * actuator.backlash,
            round(actuator.latency / TICK) - 1 + extra_ticks,
        )


@dataclass(frozen=True, eq=False)
class World:
    """The errors that a controller never sees. Seed 0 has none, nor noisy or late sensors."""

    seed: int
    joint_bias: Array
    """True angle minus the encoder's, rad."""
    body: Link
    segments: tuple[Link, ...]
    """The link after each joint, with its true mass."""
    efforts: Array
    """N m."""
    servos: Servos
    friction: float
    gyro_bias: Array
    accelerometer_bias: Array

    @classmethod
    def draw(cls, robot: Robot, seed: int, friction: float = FRICTION) -> "World":
        random = np.random.default_rng([seed, 0])

        def error(deviation: float, count: int) -> Array:
            return random.normal(0.0, deviation if seed else 0.0, count)

        body, *segments = (
            replace(link, mass=link.mass * factor, inertia=link.inertia * factor)
            for link, factor in zip(
                robot.credible_links, 1 + error(_RELATIVE_ERROR, 13), strict=True
            )
        )
        return cls(
            seed=seed,
            joint_bias=error(_JOINT_BIAS, 12),
            body=replace(body, center=body.center + np.append(error(_CENTER_SHIFT, 2), 0.0)),
            segments=tuple(segments),
            efforts=np.array(robot.joint_efforts) * (1 + error(_RELATIVE_ERROR, 12)),
            servos=Servos.draw(robot.actuator, seed),
            friction=friction * (1 + float(error(_RELATIVE_ERROR, 1)[0])),
            gyro_bias=error(_GYRO_BIAS, 3),
            accelerometer_bias=error(_ACCELEROMETER_BIAS, 3),
        )
