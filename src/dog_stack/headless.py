"""Runs a `Controller` in a simulator, without ROS and as fast as it goes."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from dog_model.path import PlanarPath
from dog_model.plant import SimulatedPlant, Watcher
from dog_model.robot import Robot
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.runs.metrics import (
    GAIT_COLUMNS,
    Metrics,
    PathErrors,
    gait_columns,
    measure,
    path_errors,
)
from dog_stack.runs.trace import Trace
from omni_gait.kit import Kit
from omni_gait.policies.own_policy import BalancePolicy


@dataclass(frozen=True)
class PathRun:
    path: PlanarPath
    trace: Trace
    given_up: str | None = None
    """The controller's `failure`."""
    size: float = 1.0
    """The robot's."""

    @cached_property
    def errors(self) -> PathErrors:
        return path_errors(self.path, self.trace, self.size)

    @cached_property
    def metrics(self) -> Metrics:
        return measure(self.errors, self.trace)

    @property
    def failure(self) -> str | None:
        """Why the robot did not arrive, if it did not."""
        if self.trace.fallen:
            return f"the robot fell after {self.trace['t'][-1]:.1f} s"
        return self.given_up


def follow(
    path: PlanarPath,
    kit: Kit,
    policy: BalancePolicy | None,
    engine: str = "pybullet",
    seed: int = 0,
    frozen: bool = False,
    watcher: Watcher | None = None,
    actual: Robot | None = None,
) -> PathRun:
    """One run in the world of `seed`, from a stand at the path's first pose.

    `actual` is the robot that is simulated, if it differs from the one that the kit is told of.
    """
    controller = Controller.of(kit, policy, frozen)
    controller.estimator.start_at(path.start)
    with closing(Simulator(actual or kit.robot, engine, seed, path.start)) as plant:
        return walk_path(plant, controller, path, watcher)


def walk_path(
    plant: SimulatedPlant, controller: Controller, path: PlanarPath, watcher: Watcher | None = None
) -> PathRun:
    """From wherever the robot is."""
    controller.follow(path)
    trace = carry_out(plant, controller, watcher)
    return PathRun(path, trace, controller.failure, controller.kit.robot.size)


def carry_out(
    plant: SimulatedPlant, controller: Controller, watcher: Watcher | None = None
) -> Trace:
    """The controller's request, until the robot stands again or falls."""
    trace = Trace(GAIT_COLUMNS)
    while True:
        truth = plant.truth()
        trace.append(truth, *gait_columns(controller.gait.status))
        if watcher:
            watcher(truth)
        if truth.fallen or not controller.busy:
            return trace
        plant.write(controller.step(plant.read()))
