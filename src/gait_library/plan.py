"""What planners take and give. Positions are in the map frame, m."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from dog_model.arrays import Array
from dog_model.errors import InputError, RobotError
from dog_model.height_map import HeightMap
from dog_model.kinds import PlannerName
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.state import Pose2D, RobotState

Source = Literal["library", "search", "given"]


@dataclass(frozen=True, eq=False)
class Stance:
    """A robot with all four feet down."""

    feet: Array
    """(4, 3): the centres of the feet."""
    body: Array
    """x, y, z, roll, pitch and yaw."""

    @classmethod
    def measured(cls, robot: Robot, state: RobotState) -> "Stance":
        """As the sensors report it. `state` must be in the map frame."""
        feet = np.array(robot.feet(state.joints)) @ rpy_matrix(*state.rpy).T + state.position
        return cls(feet, np.array([*state.position, *state.rpy]))

    @property
    def pose(self) -> Pose2D:
        return Pose2D(*self.body[[0, 1, 5]].tolist())


class Step(NamedTuple):
    foot: int
    """An index into `LEGS`."""
    x: float
    y: float
    z: float
    """The ground's height."""
    source: Source = "given"


@dataclass(frozen=True, eq=False)
class Plan:
    """Footsteps that have passed the validator, and the body's poses that make them possible."""

    start: Stance
    steps: tuple[Step, ...]
    footholds: Array
    """(n, 3): the centre of each step's foot once it is down."""
    poses: Array
    """(n + 1, 6): x, y, z, roll, pitch and yaw of the body during each step, then at the goal."""
    route: Array
    """(m, 3): x, y and yaw of the body route that the steps follow."""
    cost: float
    """By the search's cost function. An ideal step on flat ground costs 1."""
    seconds: float = 0.0
    """How long planning took."""
    path: PlanarPath | None = None
    """The body path that was asked for, if more than a goal was."""

    @property
    def goal(self) -> Pose2D:
        return Pose2D(*self.route[-1].tolist())

    def remaining(self, pose: Pose2D, steps_done: int | None = None) -> Pose2D | PlanarPath:
        """What a new plan from `pose` should aim for: the goal, or the rest of the path.

        `steps_done` tells the laps of a path apart, where it passes a place twice.
        """
        if self.path is None:
            return self.goal
        away = np.hypot(*(self.route[:, :2] - pose[:2]).T)
        if steps_done is not None:
            away[np.abs(np.linspace(0, len(self.steps), len(away)) - steps_done) > 12] = np.inf
        return PlanarPath(self.route[np.argmin(away) :])


class NoPlanError(RobotError):
    """The request was sound, but no valid plan was found. The message says why, and where."""


def check_on_map(height_map: HeightMap, name: str, x: float, y: float, *others: float) -> None:
    """Refuses a place off the map, and numbers that are not finite."""
    if not all(map(math.isfinite, (x, y, *others))):
        raise InputError(f"{name} is not finite")
    (left, bottom), (rows, columns) = height_map.origin, height_map.heights.shape
    right, top = left + (columns - 1) * height_map.cell[0], bottom + (rows - 1) * height_map.cell[1]
    if not (left <= x <= right and bottom <= y <= top):
        raise InputError(
            f"{name} ({x:g}, {y:g}) is off the map, which spans x {left:g} to {right:g} and"
            f" y {bottom:g} to {top:g}"
        )


def check_planner(name: str) -> None:
    if name not in get_args(PlannerName):
        choices = " or ".join(get_args(PlannerName))
        raise InputError(f"no planner is named {name!r}; choose {choices}")
