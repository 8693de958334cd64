"""Drives a simulated robot at and past its limits."""

import math
from contextlib import closing

import numpy as np

from dog_model.robot import Robot
from dog_model.state import FALL_TILT, TICK, BodyVelocity
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy

FLAT_OUT = 10.0
"""m/s."""

_RUN_UP, _TIMED = 2.0, 3.0
"""s."""


def worst_tilt(kit: Kit, policy: Policy | None, engine: str, seed: int, seconds: float) -> float:
    """The largest roll or pitch, rad, under abrupt, random commands; `FALL_TILT` after a stop."""
    random, manoeuvres = np.random.default_rng([seed, 2]), kit.manoeuvres(500)
    controller, next_change, worst = Controller.of(kit, policy), 0.0, 0.0
    with closing(Simulator(kit.robot, engine, seed)) as plant:
        for tick in range(round(seconds / TICK)):
            if tick * TICK >= next_change:
                excess = random.choice([0.0, 1.0, 10.0], p=[0.1, 0.1, 0.8])
                manoeuvre = manoeuvres[random.integers(500)]
                controller.drive(BodyVelocity(*(float(excess) * part for part in manoeuvre)))
                next_change += random.uniform(0.2, 2.0) * math.sqrt(kit.robot.size)
            plant.write(controller.step(plant.read()))
            truth = plant.truth()
            if truth.fallen or controller.failure:
                return FALL_TILT
            worst = max(worst, abs(truth.rpy[0]), abs(truth.rpy[1]))
    return worst


def sprint(
    kit: Kit,
    policy: Policy | None,
    speed: float,
    engine: str,
    seed: int,
    actual: Robot | None = None,
) -> float:
    """The mean forward speed over 3 s, m/s, after 2 s of run-up toward `speed`; NaN after a fall.

    The robot must also come to a stand again. `actual` is the one that is simulated, if it differs.
    """
    controller, marks = Controller.of(kit, policy), []
    controller.drive(BodyVelocity(speed))
    with closing(Simulator(actual or kit.robot, engine, seed)) as plant:
        for duration in (_RUN_UP, _TIMED, _TIMED):
            for _ in range(round(duration / TICK)):
                plant.write(controller.step(plant.read()))
                if plant.truth().fallen or controller.failure:
                    return math.nan
                if not controller.busy:
                    break
            marks.append(plant.truth().position[0])
            if len(marks) == 2:
                controller.drive(BodyVelocity())
    return (marks[1] - marks[0]) / _TIMED
