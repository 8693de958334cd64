"""The robot, the settings and the grid's place as one record, which kernels take by reference."""

from typing import Protocol, cast

import numpy as np

from dog_model.description.kinematics import Leg
from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_model.state import Vector3
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import CELL


class Model(Protocol):
    """A NumPy record. Lengths are m, in the body's frame."""

    origin: Array
    """x and y of the grid's first cell, in the map."""
    cell: float
    size: float
    foot_radius: float
    hips: Array
    stance: Array
    hip_height: float
    reach: float
    fold: float
    """The most and the least distance from hip to foot that a plan may use."""
    center: Array
    """Of mass."""
    belly: Array
    """Points of the body's underside."""
    joint_speeds: Array
    stride: float
    spread: float
    stretch: float
    trot_foothold_cost: float
    trot_unevenness: float
    margin: float
    min_margin: float

    # The fields of the four `Leg`s.
    leg_origin: Array
    leg_axes: Array
    leg_hip: Array
    leg_thigh: Array
    leg_shin: Array
    leg_signs: Array
    leg_zeros: Array
    leg_lower: Array
    leg_upper: Array
    leg_pitch_first: Array
    leg_tilt: Array


BELLY_PATCH = 0.02
"""Each point of the belly stands for a square of this half width, m at size 1."""
_MAX_STRIDE, _MAX_MARGIN = 0.75, 0.15
"""In hip-to-hip lengths. A short body on long legs has small support triangles."""
_MAX_EXTENSION = 0.955
"""The share of its full length to which a planned leg stretches; feedback needs the rest."""


def build_model(robot: Robot, settings: PlannerSettings, origin: tuple[float, float]) -> Model:
    low, high = np.array(robot.body_box)
    inset = BELLY_PATCH * robot.size
    along, across = (np.linspace(low[i] + inset, high[i] - inset, n) for i, n in ((0, 7), (1, 3)))
    shortest, longest = np.array([_leg_span(leg) for leg in robot.legs]).T
    fields = {
        "origin": origin,
        "cell": CELL * robot.size,
        "size": robot.size,
        "foot_radius": robot.foot_radius,
        "hips": robot.hips,
        "stance": robot.stance,
        "hip_height": robot.hip_height - settings.crouch,
        "reach": _MAX_EXTENSION * longest.min(),
        "fold": shortest.max(),
        "center": robot.center_of_mass(robot.standing_joints),
        "belly": [(x, y, low[2]) for x in along for y in across],
        **{f"leg_{name}": [getattr(leg, name) for leg in robot.legs] for name in Leg._fields},
        "joint_speeds": np.reshape(robot.joint_speeds, (4, 3)),
        "stride": min(settings.stride, _MAX_STRIDE * robot.hip_to_hip),
        "spread": settings.spread,
        "stretch": settings.stretch,
        "trot_foothold_cost": settings.trot_foothold_cost,
        "trot_unevenness": settings.trot_unevenness,
        "margin": max(min(settings.margin, _MAX_MARGIN * robot.hip_to_hip), settings.min_margin),
        "min_margin": settings.min_margin,
    }
    layout = np.dtype([(name, float, np.shape(value)) for name, value in fields.items()])
    return cast(Model, np.rec.array([tuple(fields.values())], dtype=layout)[0])


def moved_model(model: Model, origin: tuple[float, float]) -> Model:
    """A copy, for a grid that lies elsewhere."""
    moved = np.rec.array(np.array([model]))[0]
    moved.origin = origin
    return cast(Model, moved)


def _leg_span(leg: Leg) -> list[float]:
    """The least and the greatest distance from hip to foot."""
    return sorted(abs(leg.thigh + leg.shin * np.exp(1j * b)) for b in (leg.lower[2], leg.upper[2]))


@kernel
def leg_of(model: Model, leg: int) -> Leg:
    axes = model.leg_axes[leg]
    return Leg(
        _row(model.leg_origin, leg),
        (_row(axes, 0), _row(axes, 1), _row(axes, 2)),
        _row(model.leg_hip, leg),
        model.leg_thigh[leg],
        model.leg_shin[leg],
        _row(model.leg_signs, leg),
        _row(model.leg_zeros, leg),
        _row(model.leg_lower, leg),
        _row(model.leg_upper, leg),
        model.leg_pitch_first[leg] > 0.0,
        model.leg_tilt[leg],
    )


@kernel
def _row(rows: Array, index: int) -> Vector3:
    return rows[index, 0], rows[index, 1], rows[index, 2]
