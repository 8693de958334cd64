"""The robot, the settings and the grid's place as one record, which kernels take by reference."""

from typing import Any

import numpy as np

from dog_model.description.kinematics import Leg
from dog_model.robot import Robot
from gait_library.jit import kernel
from gait_library.settings import PlannerSettings
from gait_library.terrain.footholds import CELL

Model = Any
"""A NumPy record with the fields that `build_model` lists."""

BELLY_PATCH = 0.02
"""Each point of the belly stands for a square of this half width, m at size 1."""
_MAX_STRIDE, _MAX_MARGIN = 0.75, 0.15
"""In hip-to-hip lengths. A short body on long legs has small support triangles."""
_MAX_EXTENSION = 0.955
"""The share of its full length to which a planned leg stretches; feedback needs the rest."""


def build_model(robot: Robot, settings: PlannerSettings, origin: tuple[float, float]) -> Model:
    """Lengths in m, in the body's frame but for `origin`, the place of the grid's first cell."""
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
        "hip_height": robot.hip_height,
        "reach": _MAX_EXTENSION * longest.min(),
        "fold": shortest.max(),
        "center": robot.center_of_mass(robot.standing_joints),
        "belly": [(x, y, low[2]) for x in along for y in across],
        "legs": [np.hstack([np.ravel(part) for part in leg]) for leg in robot.legs],
        "joint_speeds": np.reshape(robot.joint_speeds, (4, 3)),
        "stride": min(settings.stride, _MAX_STRIDE * robot.hip_to_hip),
        "spread": settings.spread,
        "margin": max(min(settings.margin, _MAX_MARGIN * robot.hip_to_hip), settings.min_margin),
        "min_margin": settings.min_margin,
    }
    layout = np.dtype([(name, float, np.shape(value)) for name, value in fields.items()])
    return np.rec.array([tuple(fields.values())], dtype=layout)[0]


def _leg_span(leg: Leg) -> list[float]:
    """The least and the greatest distance from hip to foot."""
    return sorted(abs(leg.thigh + leg.shin * np.exp(1j * b)) for b in (leg.lower[2], leg.upper[2]))


@kernel
def leg_of(model: Model, index: int) -> Leg:
    v = model.legs[index]
    return Leg(
        (v[0], v[1], v[2]),
        ((v[3], v[4], v[5]), (v[6], v[7], v[8]), (v[9], v[10], v[11])),
        (v[12], v[13], v[14]),
        v[15],
        v[16],
        (v[17], v[18], v[19]),
        (v[20], v[21], v[22]),
        (v[23], v[24], v[25]),
        (v[26], v[27], v[28]),
        v[29] > 0.0,
        v[30],
    )
