"""Learns the centre offset of every manoeuvre in one simulated world."""

from collections.abc import Sequence
from contextlib import closing

import numpy as np

from dog_model.arrays import Array
from dog_model.plant import PlantFactory
from dog_model.state import TICK, BodyVelocity, RobotState
from omni_gait.balance.manoeuvres import proportional_policy
from omni_gait.balance.measurement import Measurement
from omni_gait.kit import Kit
from omni_gait.walker import Walker

_SWINGS = {"default": (24, 32), "paper": (30, 40)}
"""The least and the most swings for one manoeuvre."""
_PATIENCE = 60.0
"""s. A robot that the safety gate holds would otherwise never finish."""


def learn_world(
    make_plant: PlantFactory, kit: Kit, manoeuvres: Sequence[BodyVelocity], seed: int
) -> Array:
    """(manoeuvres, 2) offsets, m; NaN where the robot fell. After a fall it starts afresh."""
    offsets = np.full((len(manoeuvres), 2), np.nan)
    waiting, guess, correction = _tour(manoeuvres), proportional_policy(kit), (0.0, 0.0)
    while waiting:
        with closing(make_plant(seed)) as plant:
            walker = Walker(plant, kit, guess)
            walker.learner.correction = correction
            while waiting:
                index = waiting.pop(0)
                measurement = Measurement(walker.learner, manoeuvres[index], *_SWINGS[kit.name])
                if not hold(walker, measurement):
                    break
                offsets[index], correction = measurement.offset, walker.learner.correction
    return offsets


def hold(walker: Walker, measurement: Measurement) -> bool:
    """Walks the measurement, and says whether it ended on its feet, with an offset."""
    robot = walker.kit.robot
    lowest = robot.standing_height - 0.45 * (robot.hip_height + robot.foot_radius)

    def down(state: RobotState) -> bool:
        return state.toppled or state.position[2] < lowest

    for _ in range(round(_PATIENCE / TICK)):
        if measurement.done or down(walker.state):
            break
        walker.tick(measurement.step(walker.gait.status))
    return measurement.offset is not None


def _tour(manoeuvres: Sequence[BodyVelocity]) -> list[int]:
    """Each next one is the nearest, so its speed and its offset are soon reached."""
    points = np.array(manoeuvres)
    points /= np.maximum(points.std(axis=0), 1e-9)
    left, order, here = list(range(len(points))), [], np.zeros(3)
    while left:
        order.append(left.pop(int(np.argmin(np.linalg.norm(points[left] - here, axis=1)))))
        here = points[order[-1]]
    return order
