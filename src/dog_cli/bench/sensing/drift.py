"""How far the estimate strays from the truth on one path, and whether its covariance says so."""

import math
from contextlib import closing
from typing import NamedTuple

import numpy as np

from dog_model.geometry.shapes import CIRCLES
from dog_model.path import PlanarPath
from dog_model.plant import TrueState
from dog_model.state import TICK, RobotState, wrap_angle
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.headless import walk_path
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

_FIRST_JUDGED = 50
"""Ticks. Before that, error and covariance are both all but zero."""


class Drift(NamedTuple):
    """All figures are NaN after a fall or a failure."""

    share: float = math.nan
    """The distance in space between estimate and truth at the end, over the path's length."""
    position_covered: float = math.nan
    """The share of ticks and axes on which the error was within two standard deviations."""
    attitude_covered: float = math.nan


def drift_paths(size: float) -> dict[str, PlanarPath]:
    corners = size * np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])
    return {name: circle(0.5 * size) for name, circle in CIRCLES.items()} | {
        "line": PlanarPath.through([(0, 0), (3 * size, 0)]),
        "square": PlanarPath.through(corners, np.zeros(len(corners))),
    }


def drift(kit: Kit, path: PlanarPath, engine: str, seed: int) -> Drift:
    """The robot steers by its estimate, and sets off at once: it has no rest to learn the gyro."""
    controller = Controller.of(kit, choose_policy(kit))
    truths: list[TrueState] = []
    estimates: list[RobotState | None] = []

    def note(truth: TrueState) -> None:
        truths.append(truth)
        estimates.append(controller.estimator.state)

    with closing(Simulator(kit.robot, engine, seed)) as plant:
        if walk_path(plant, controller, path, note).failure:
            return Drift()
    true = np.array([(*truth.position, *truth.rpy) for truth in truths])
    # Odometry begins where the robot stands, which biased joints have turned from the world's axes.
    place = ((true[:, :2] - true[0, :2]) @ (1, 1j)) * np.exp(-1j * true[0, 5])
    true[:, 0], true[:, 1], true[:, 5] = place.real, place.imag, true[:, 5] - true[0, 5]
    states = [state for state in estimates[_FIRST_JUDGED:] if state]
    ticks = [round((state.time - truths[0].time) / TICK) for state in states]
    errors = np.array([(*state.position, *state.rpy) for state in states]) - true[ticks]
    # As the covariance has it, the tilt's error is about odom's axes.
    tilt = (errors[:, 3:5] @ (1, 1j)) * np.exp(1j * true[ticks, 5])
    errors[:, 3], errors[:, 4] = tilt.real, tilt.imag
    errors[:, 5] = [wrap_angle(error) for error in errors[:, 5]]
    variances = [state.covariances.pose.diagonal() for state in states if state.covariances]
    covered = abs(errors) <= 2 * np.sqrt(variances)
    share = math.hypot(*errors[-1, :3]) / path.length
    return Drift(share, float(covered[:, :3].mean()), float(covered[:, 3:].mean()))
