"""Trips along a grid planner's paths, renewed every second, beside the straight line."""

import math
from contextlib import closing
from functools import partial
from itertools import product

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.bench.runner import first_seeds, run_cases
from dog_cli.estimate import Estimate
from dog_model.geometry.arrays import Array
from dog_model.geometry.path_fitting import fitted, looks_planned
from dog_model.path import PlanarPath
from dog_model.state import TICK, Pose2D
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

_CELL = 0.05
"""m."""
_REPLANNING, _TIME_LIMIT = 1.0, 40.0
"""s."""
_GOALS = {
    "ahead, to face back": Pose2D(2.0, 0.0, math.pi),
    "behind": Pose2D(-2.0, 0.0, 0.0),
    "up a staircase": Pose2D(1.4, 1.4, 0.0),
}


def measure_grid_plans(findings: Findings, kit: Kit, seeds: int, workers: int | None) -> None:
    cases = {
        (name, headings): partial(_over_the_straight_line, kit, goal, headings)
        for (name, goal), headings in product(_GOALS.items(), ("unset", "segments"))
    }
    for (name, headings), ratios in run_cases(cases, first_seeds(seeds), "grids", workers).items():
        row = {"goal, 2 m away": name, "headings": headings, "time": Estimate.of(ratios)}
        findings.add_row("Grid plans: their time, less the turns, over the straight line's", row)
        findings.at_most(f"grid plan {name}, headings {headings}: worst", np.max(ratios), 1.3)


def cells(start: Pose2D, goal: Pose2D, diagonals: bool = True, cell: float = _CELL) -> Array:
    """The centres of the cells along a straight line."""
    first, last = (np.round(np.array(end[:2]) / cell) for end in (start, goal))
    line = np.round(np.linspace(first, last, int(np.abs(last - first).max()) + 1))
    if not diagonals:
        line = np.insert(line, range(1, len(line)), np.column_stack([line[1:, 0], line[:-1, 1]]), 0)
    return np.asarray(cell * line[np.append(True, np.diff(line, axis=0).any(axis=1))])


def grid_plan(
    start: Pose2D, goal: Pose2D, headings: str = "unset", diagonals: bool = True
) -> PlanarPath:
    """From the robot's cell to the goal itself. Headings are unset, or those of the segments."""
    points = np.vstack([cells(start, goal, diagonals)[:-1], goal[:2]])
    x, y = np.diff(points, axis=0).T
    return PlanarPath.through(points, np.append(np.arctan2(y, x) * (headings != "unset"), goal[2]))


def _over_the_straight_line(kit: Kit, goal: Pose2D, headings: str, seed: int) -> float:
    bearing = math.atan2(goal.y, goal.x)
    turns = [math.remainder(turn, math.tau) for turn in (bearing, goal.yaw - bearing)]
    turning = sum(_trip(kit, seed, Pose2D(yaw=turn)) for turn in turns if abs(turn) > 0.01)
    straight = _trip(kit, seed, Pose2D(math.hypot(goal.x, goal.y)))
    return (_trip(kit, seed, goal, headings) - turning) / straight


def _trip(kit: Kit, seed: int, goal: Pose2D, headings: str | None = None) -> float:
    """Until it stands at the goal, s; NaN if it never does. Without `headings` it goes directly."""
    controller, period = Controller.of(kit, choose_policy(kit)), round(_REPLANNING / TICK)
    controller.follow(PlanarPath.through([(0.0, 0.0), goal[:2]], [0.0, goal.yaw]))
    with closing(Simulator(kit.robot, "pybullet", seed)) as plant:
        for tick in range(round(_TIME_LIMIT / TICK)):
            if headings and tick % period == 0:
                plan = grid_plan(controller.pose, goal, headings, diagonals=False)
                controller.follow(fitted(plan, looks_planned(plan)))
            plant.write(controller.step(plant.read()))
            if not controller.busy:
                return math.nan if controller.failure else tick * TICK
    return math.nan
