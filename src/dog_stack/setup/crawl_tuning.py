"""Tunes the planned walk for speed and steadiness, on generated terrain and training worlds."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial

import numpy as np

from dog_model.errors import InputError, RobotError
from dog_model.robot import Robot
from dog_model.settings import Settings, Values
from dog_model.state import TICK
from dog_stack.crossing import Crossing, cross
from dog_stack.setup.evolution import evolve
from gait_library.courses import Course
from gait_library.library import open_library
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings, PlannerSettings
from gait_library.terrain.generator import generate
from omni_gait.kit import Knob

_FIRST_SEED = 200_000
_SPREAD = 0.13
_KINDS = ("rocks", "cobbles", "hills", "rocks", "steps", "cobbles", "stones")
_MAPPED_HEIGHT, _SEEN_HEIGHT = 0.07, 0.09
"""Of the boards that are crossed with a map, and by camera, m at size 1."""
_TILT_WEIGHT, _PEAK_WEIGHT, _MOST_TILT = 8.0, 1.2, 0.3
"""Of the root mean square and the peak of the tilt's error, which is capped, rad."""
_STOP_COST, _FAILURE_COST, _FALL_COST = 0.05, 0.4, 0.3
_NO_PLAN_COST = 5.0

_PLANNER_RANGES = {
    "stride": (0.09, 0.18),
    "spread": (0.0, 0.035),
    "stretch": (0.0, 0.03),
    "margin": (0.016, 0.036),
    "trot_foothold_cost": (0.5, 4.0),
    "trot_unevenness": (0.03, 0.1),
}
_CRAWL_RANGES = {
    "pace": (0.7, 1.0),
    "landing_speed": (0.1, 0.7),
    "lift": (0.012, 0.03),
    "shift_speed": (0.5, 2.5),
    "settle_time": (0.015, 0.08),
    "crawl_slowing": (1.0, 1.5),
    "overlap": (0.0, 0.16),
    "amble_lead": (0.0, 0.9),
    "trot_swing_time": (0.12, 0.3),
    "trot_lead": (0.0, 0.05),
    "give": (0.0, 0.6),
    "position_gain": (1.5, 8.5),
    "attitude_gain": (2.0, 16.0),
    "righting": (0.0, 0.7),
    "centering_rate": (0.0, 2.5),
    "steadiness": (0.005, 0.03),
    "probe_speed": (0.04, 0.25),
    "seek_speed": (0.0, 0.1),
}
_FORCE_RANGES = {
    "swing_acceleration": (15.0, 90.0),
    "easing": (0.0, 0.06),
    "position_stiffness": (0.0, 200.0),
    "tilt_stiffness": (0.0, 900.0),
    "speed_damping": (0.0, 25.0),
    "roll_damping": (0.0, 60.0),
    "pitch_damping": (0.0, 40.0),
    "damping_share": (0.4, 1.4),
    "inertia_share": (0.5, 1.4),
}
"""Ideal servos take no torque, and have no inertia to make up for. All ranges are at size 1."""


def tune_crawl(
    robot: Robot, values: Values, generations: int, workers: int | None = None
) -> Iterator[tuple[Values, float]]:
    """As `evolve`, from the robot's settings with `values` laid over them."""
    start = {
        group.section: group.of(robot, values.get(group.section)).model_dump()
        for group in (PlannerSettings, CrawlSettings)
    }
    crawl_ranges = _CRAWL_RANGES | ({} if robot.actuator.ideal else _FORCE_RANGES)
    knobs = _knobs(PlannerSettings, _PLANNER_RANGES, robot)
    knobs += _knobs(CrawlSettings, crawl_ranges, robot)

    def cost_in(generation: int) -> partial[float]:
        return partial(_cost, robot, start, _FIRST_SEED + 2 * generation)

    for found, cost in evolve(start, knobs, cost_in, range(generations), _SPREAD, workers):
        yield _laid_over(start, found), cost


def _knobs(
    group: type[Settings], ranges: dict[str, tuple[float, float]], robot: Robot
) -> list[Knob]:
    return [
        Knob(group, name, *(group.scaled(name, end, robot.size) for end in ends))
        for name, ends in ranges.items()
    ]


def _laid_over(start: Values, values: Values) -> Values:
    return {section: start[section] | values[section] for section in start}


def _cost(robot: Robot, start: Values, seed: int, candidate: Values) -> float:
    """Of one crossing with a map and motion capture, and one by camera with neither."""
    values = _laid_over(start, candidate)
    mapped = _crossing_cost(robot.with_sensors("mocap"), values, seed, _MAPPED_HEIGHT)
    return mapped + _crossing_cost(robot.with_sensors("onboard"), values, seed + 1, _SEEN_HEIGHT)


def _crossing_cost(robot: Robot, values: Values, seed: int, height: float) -> float:
    course = _course(seed, height, robot.size)
    settings = PlannerSettings.of(robot, values[PlannerSettings.section])
    planner = Planner(robot, course.height_map, open_library(robot), settings)
    try:
        run = cross(
            planner,
            course.start,
            course.goal,
            seed=seed,
            camera=not robot.sensors.pose,
            values=values,
        )
    except (InputError, RobotError):
        return _NO_PLAN_COST
    return _slowness(run, robot.size) + _unsteadiness(run)


@cache
def _course(seed: int, height: float, size: float) -> Course:
    """With every second sample only, which halves the time that the physics takes."""
    board = generate(_KINDS[seed % len(_KINDS)], seed, height, size)
    cell = (2 * board.cell[0], 2 * board.cell[1])
    return Course.over(replace(board, heights=board.heights[::2, ::2], cell=cell), size)


def _slowness(run: Crossing, size: float) -> float:
    """The logarithm of the time that a metre takes, so a tenth is a tenth of the speed."""
    x = run.trace["x"]
    speed = run.speed if not run.failure else (x.max() - x[0]) / (len(x) * TICK)
    return -math.log(max(speed / math.sqrt(size), 0.03))


def _unsteadiness(run: Crossing) -> float:
    """Falls are too rare to rank by, but the body lurches long before it falls."""
    tilts = np.minimum(run.tilt_errors or [_MOST_TILT], _MOST_TILT)
    cost = _TILT_WEIGHT * np.sqrt(np.mean(np.minimum(tilts, _MOST_TILT / 2) ** 2))
    cost += _PEAK_WEIGHT * tilts.max() + _STOP_COST * min(run.replans, 4)
    return float(cost + _FAILURE_COST * bool(run.failure) + _FALL_COST * run.trace.fallen)
