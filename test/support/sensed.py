"""Walks for the estimator's tests. Each is simulated once, with every sensor, and then replayed."""

from contextlib import closing
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from dog_model.plant import TrueState
from dog_model.robot import load_robot
from dog_model.state import BodyVelocity, RobotState
from dog_sense.estimator import Estimator
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.setup.blind import Obstacle, ground

FLAT = Obstacle("flat")


class Sample(NamedTuple):
    raw: RobotState
    command: list
    truth: TrueState
    """At the raw state's stamp."""


@cache
def robot(actuator="littledog", sensors="onboard", localiser=False):
    return load_robot(None, actuator).with_sensors(sensors, localiser)


@cache
def walk(actuator="littledog", obstacle=FLAT, seconds=5.0, turn=0.0, seed=2001):
    model = robot(actuator, "mocap")
    controller, terrain = Controller(model), ground(obstacle, model.leg_length, seed)
    controller.drive(BodyVelocity(0.25, 0.0, turn))
    samples = []
    with closing(Simulator(model, seed=seed, terrain=terrain)) as plant:
        for _ in range(round(100 * seconds)):
            truth = plant.truth()
            plant.write(controller.step(plant.read()))
            samples.append(Sample(plant.read(), plant.command, truth if seed else plant.truth()))
    return samples


def replay(model, samples, fix=lambda tick: None, estimator=None):
    estimator = estimator or Estimator(model)
    estimator.start_at(samples[0].truth.pose)
    return [
        estimator.step(replace(raw, fix=fix(tick)), command)
        for tick, (raw, command, _) in enumerate(samples)
    ]


def errors(states, samples):
    """Of the position, m."""
    return np.subtract([s.position for s in states], [s.truth.position for s in samples])
