"""What planners take and give. Positions are in the map frame, m."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError, RobotError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.height_map import HeightMap
from dog_model.kinds import PlannerName
from dog_model.path import PlanarPath
from dog_model.robot import Robot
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
    progress: NDArray[np.int64]
    """The row of the route that each step brings the robot to."""
    cost: float
    """By the search's cost function. An ideal step on flat ground costs 1."""
    seconds: float = 0.0
    """How long planning took."""
    path: PlanarPath | None = None
    """The body path that was asked for, if more than a goal was."""
    arrives: bool = True
    """If not, it ends on the way, standing as in its last step."""

    @property
    def goal(self) -> Pose2D:
        return Pose2D(*self.route[-1].tolist())

    def row_after(self, steps_done: int) -> int:
        return int(self.progress[steps_done - 1]) if steps_done else 0


class NoPlanError(RobotError):
    """The request was sound, but no valid plan was found. The message says why, and where."""


def check_finite(name: str, *numbers: float) -> None:
    if not all(map(math.isfinite, numbers)):
        raise InputError(f"{name} is not finite")


def check_on_map(height_map: HeightMap, name: str, x: float, y: float, *others: float) -> None:
    """Refuses a place off the map, and numbers that are not finite."""
    check_finite(name, x, y, *others)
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
