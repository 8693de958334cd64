"""How far the legs are believed. The figures fit trots in both engines' training worlds."""

from typing import NamedTuple

from dog_model.robot import Robot


class Trust(NamedTuple):
    """Standard deviations at size 1, but for the two on load."""

    foot: float
    """Of a foot's place by its joints, m."""
    joint_bias: float
    """rad."""
    still: float
    """Of the speed of a fully loaded foot under a robot at rest, m/s."""
    pace: float
    """What each m/s of the body's speed adds to that."""
    surprise: float
    """The share of a foot's unexpected move that is put down to slip."""
    impact: float
    """How far a foot may move as its load changes by the robot's weight, m."""
    sink: float
    """A foot's vertical doubt over its horizontal."""
    full_load: float
    """The share of the weight past which a foot gets no surer."""
    load_power: float
    """Below that, its variance grows with this power of the load's lack."""
    creep: tuple[float, float, float]
    """Of the feet's steady slip along the way, across it and upward, as shares of the way."""
    drift: tuple[float, float, float]
    """The same of the error that only an outside pose can show."""
    wander: float
    """Of the error that a metre's walk adds at random, m."""
    climb: float
    """Of one sample of the vertical speed, from that which the ground's slope gives, m/s."""


MEASURED = Trust(
    foot=0.0002,
    joint_bias=0.03,
    still=0.003,
    pace=0.02,
    surprise=0.55,
    impact=0.0005,
    sink=0.9,
    full_load=1.0,
    load_power=1.7,
    creep=(0.009, 0.004, 0.01),
    drift=(0.001, 0.001, 0.002),
    wander=0.001,
    climb=0.15,
)
"""With encoders."""

PREDICTED = Trust(
    foot=0.001,
    joint_bias=0.0,
    still=0.003,
    pace=0.3,
    surprise=0.45,
    impact=0.0023,
    sink=0.7,
    full_load=0.5,
    load_power=1.3,
    creep=(0.09, 0.013, 0.045),
    drift=(0.015, 0.005, 0.02),
    wander=0.012,
    climb=0.05,
)
"""Without. The joints' biases are lost in the prediction's own errors."""


def trust_of(robot: Robot) -> Trust:
    if not robot.sensors.encoders:
        return PREDICTED
    if robot.actuator.ideal:  # Rigid legs skid on landing, which neither they nor the IMU show.
        return MEASURED._replace(drift=(0.005, 0.001, 0.006))
    # Without foot sensors, only the firmest part of a stance counts, and that creeps less.
    return MEASURED if robot.sensors.feet else MEASURED._replace(creep=(0.007, 0.004, 0.008))
