"""How tuning judges the paper's gait: with its centering learned, and at the paper's accuracy."""

import math
from contextlib import closing

from dog_model.state import BodyVelocity
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.headless import PathRun
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.policies.samples import Samples
from omni_gait.shipped import guessed_basis

LAP_FAILURE = 10.0
"""More than any finished lap costs."""

_DISTANCE, _ANGLE = 0.01, 0.07
"""The paper's best distance RMSE, m at size 1, and its usual angle RMSE, rad."""
_SPEED = 0.3
"""It costs nothing, m/s at size 1."""
_DIRECTIONS = [(eighth / 8) * math.tau for eighth in (1, 3, 5, 7)]


def lap_cost(run: PathRun) -> float:
    """Errors count squared, since this gait could otherwise buy speed with its heading."""
    metrics = run.metrics
    if run.failure or math.isnan(metrics.lap_time):
        return LAP_FAILURE
    slowness = 4 * math.log(metrics.lap_time * _SPEED * math.sqrt(run.size) / run.path.length)
    errors = (metrics.distance_rmse / (_DISTANCE * run.size), metrics.angle_rmse / _ANGLE)
    return min(slowness + sum(0.5 * error**2 for error in errors), LAP_FAILURE - 1)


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
