"""Drives a simulated robot with abrupt, random commands at and past its limits."""

import math
from contextlib import closing

import numpy as np

from dog_model.state import FALL_TILT, TICK, BodyVelocity
from dog_stack.plants import simulate
from omni_gait.balance.manoeuvres import spread_manoeuvres
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.walker import Walker


def worst_tilt(kit: Kit, policy: Policy | None, engine: str, seed: int, seconds: float) -> float:
    """The largest roll or pitch, rad; `FALL_TILT` after a fall."""
    random, manoeuvres = np.random.default_rng([seed, 2]), spread_manoeuvres(kit, 500)
    command, next_change, worst = BodyVelocity(), 0.0, 0.0
    with closing(simulate(kit.robot, engine, seed)) as plant:
        walker = Walker(plant, kit, policy)
        walker.gait.steered = False
        for tick in range(round(seconds / TICK)):
            if tick * TICK >= next_change:
                excess = random.choice([0.0, 1.0, 10.0], p=[0.1, 0.1, 0.8])
                command = BodyVelocity(*(excess * v for v in manoeuvres[random.integers(500)]))
                next_change += random.uniform(0.2, 2.0) * math.sqrt(kit.robot.size)
            walker.tick(command)
            truth = plant.truth()
            if truth.fallen:
                return FALL_TILT
            worst = max(worst, abs(truth.rpy[0]), abs(truth.rpy[1]))
    return worst
