"""A quick stand-in for `adapt`, so that tuning can judge a gait with its balance learned."""

import math
from contextlib import closing

from dog_model.state import BodyVelocity
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.policies.samples import Samples
from omni_gait.shipped import guessed_basis

_DIRECTIONS = [(eighth / 8) * math.tau for eighth in (1, 3, 5, 7)]


def centered_policy(kit: Kit, engine: str, seed: int) -> Policy | None:
    """From four straight manoeuvres of a gait with one speed. None if one gave no offset.

    A trained basis belongs to one set of settings, so the fit is within the guessed one.
    """
    controller, samples = Controller.of(kit, kit.proportional_policy()), Samples(kit.name)
    with closing(Simulator(kit.robot, engine, seed)) as plant:
        for direction in _DIRECTIONS:
            manoeuvre = BodyVelocity(math.cos(direction), math.sin(direction))
            measurement = controller.measure(manoeuvre, *kit.training_swings)
            while not (measurement.done or controller.failure or plant.truth().fallen):
                plant.write(controller.step(plant.read()))
            if measurement.offset is None:
                return None
            samples = samples.plus(manoeuvre, measurement.offset)
    return guessed_basis(kit).fit(samples)
