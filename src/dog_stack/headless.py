"""Follows a path in a simulator, without ROS and as fast as it goes."""

from contextlib import closing
from dataclasses import dataclass
from functools import cached_property

from dog_model.path import PlanarPath
from dog_model.plant import SimulatedPlant, Watcher
from dog_stack.metrics import GAIT_COLUMNS, Metrics, PathErrors, gait_columns, measure, path_errors
from dog_stack.plants import simulate
from dog_stack.trace import Trace
from omni_gait.following.base import Outcome
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.walker import Walker


@dataclass(frozen=True)
class PathRun:
    path: PlanarPath
    trace: Trace
    outcome: Outcome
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
        return None if self.outcome is Outcome.ARRIVED else f"the robot {self.outcome.value}"


def follow(
    path: PlanarPath,
    kit: Kit,
    policy: Policy | None,
    engine: str = "pybullet",
    seed: int = 0,
    frozen: bool = False,
    watcher: Watcher | None = None,
) -> PathRun:
    """One run in the world of `seed`, from a stand at the path's first pose."""
    with closing(simulate(kit.robot, engine, seed, path.start)) as plant:
        return walk_path(plant, Walker(plant, kit, policy, frozen), path, watcher)


def walk_path(
    plant: SimulatedPlant, walker: Walker, path: PlanarPath, watcher: Watcher | None = None
) -> PathRun:
    """From wherever the robot is, until it stands again or falls."""
    follower, trace = walker.kit.follower(path, walker.state), Trace(GAIT_COLUMNS)
    while True:
        truth = plant.truth()
        trace.append(truth, *gait_columns(walker.gait.status))
        if watcher:
            watcher(truth)
        if truth.fallen or (follower.outcome is not Outcome.UNDER_WAY and walker.gait.standing):
            return PathRun(path, trace, follower.outcome, walker.kit.robot.size)
        walker.tick(follower.step(walker.state))
