"""Tunes a gait and its follower by CMA-ES, on training worlds only."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dog_model.errors import from_extra
from dog_model.io.parallel import run_jobs
from dog_model.io.settings_file import write_settings
from dog_model.path import PlanarPath
from dog_model.settings import Settings, Values
from dog_model.shapes import CIRCLES, star
from dog_model.state import FALL_TILT, BodyVelocity
from dog_stack.headless import PathRun, walk_path
from dog_stack.plants import simulate
from dog_stack.setup.stress import worst_tilt
from omni_gait.balance.manoeuvres import proportional_policy
from omni_gait.balance.measurement import Measurement
from omni_gait.balance.training import hold
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.trot.derived import whole_ticks, with_matched_speeds
from omni_gait.walker import Walker

POPULATION = 14

_FIRST_SEED = 100_000
_FAILURE = 8.0
"""The cost of a fall: more than that of any lap that is finished."""


class Knob(NamedTuple):
    """A setting of `Kit.settings[group]` and its range, at LittleDog's size."""

    group: int
    name: str
    low: float
    high: float


_KNOBS = {
    "default": [
        Knob(0, "period", 0.15, 0.45),
        Knob(0, "duty", 0.5, 0.65),
        Knob(0, "lift", 0.01, 0.03),
        Knob(0, "softness", 0.0, 1.0),
        Knob(0, "ramp", 0.05, 0.5),
        Knob(0, "rise", -0.03, 0.015),
        Knob(0, "spread", -0.01, 0.04),
        Knob(0, "max_acceleration", 0.6, 3.0),
        Knob(0, "stumble_tilt", 0.03, 0.15),
        Knob(0, "clearance_gain", 0.0, 3.0),
        Knob(0, "gyro_step_gain", 0.0, 0.15),
        Knob(0, "gyro_damping", 0.0, 0.05),
        Knob(1, "speed", 0.2, 0.75),
        Knob(1, "side_share", 0.5, 1.0),
        Knob(1, "turn_rate", 1.2, 4.5),
        Knob(1, "acceleration", 0.3, 2.0),
        Knob(1, "lead", 0.0, 0.12),
        Knob(1, "position_gain", 2.0, 12.0),
        Knob(1, "heading_gain", 2.0, 16.0),
        Knob(1, "bias_rate", 0.0, 4.0),
    ],
    "paper": [
        Knob(0, "foot_x", -0.02, 0.02),
        Knob(0, "foot_y", -0.01, 0.035),
        Knob(0, "foot_z", -0.015, 0.025),
        Knob(0, "box_x", 0.02, 0.09),
        Knob(0, "box_y", 0.02, 0.09),
        Knob(0, "box_z", 0.005, 0.025),
        Knob(0, "period", 0.22, 0.8),
        Knob(1, "look_ahead", 0.02, 0.15),
        Knob(1, "turn_look_ahead", 0.0, 0.15),
        Knob(1, "turn_gain", 0.5, 6.0),
    ],
}
LEAD = 0.25
"""Of the proportional policy that stands in for a learned one, whose offsets are about as large."""


def tune(
    kit: Kit, engine: str, generations: int, workers: int | None = None, spread: float = 0.15
) -> Iterator[tuple[Kit, float]]:
    """The search's centre and its median cost, after each generation. It starts from `kit`."""
    with from_extra("train"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It asks for Matplotlib, which it doesn't need here.
        import cma

    options = {"popsize": POPULATION, "bounds": [0, 1], "seed": 1, "verbose": -9}
    search = cma.CMAEvolutionStrategy(_encode(kit), spread, options)
    for generation in range(generations):
        points = search.ask()
        # A generation shares its worlds, which makes its ranking fair; the next gets new ones.
        jobs = [(_decode(kit, point), engine, _FIRST_SEED + 10 * generation) for point in points]
        costs = [cost for _, cost in sorted(run_jobs(_cost, jobs, workers))]
        search.tell(points, costs)
        yield _decode(kit, search.result.xfavorite), float(np.median(costs))


def write_tuned(file: Path, kit: Kit, command: str, **files: str | Path | None) -> None:
    """A parameter file that stands alone. `files` are the robot's and its basis's."""
    named = {name: str(Path(each).expanduser().resolve()) for name, each in files.items() if each}
    values: Values = {
        "/**": {"gait": kit.name, **named},
        **kit.values,
        "hardware_driver": {"slow_down": True},  # These speeds have met a simulator only.
    }
    use = "Use it with --params or params_file:=."
    write_settings(file, values, f"Made for {kit.robot.name} by `omnidog {command}`. {use}")


def with_top_speed(kit: Kit, share: float = 1.0) -> Kit:
    """The follower's speeds times `share`, with the gait's limits set just above them."""
    values = kit.values
    for name in ("speed", "turn_rate"):
        values["path_follower"][name] *= share
    return kit.changed(with_matched_speeds(kit.robot, values))


def _ranges(kit: Kit) -> Iterator[tuple[Settings, str, float, float]]:
    """Each knob's range at the robot's size, widened to take in the value that it starts from."""
    for group, name, low, high in _KNOBS[kit.name]:
        settings = kit.settings[group]
        ends = [settings.scaled(name, end, kit.robot.size) for end in (low, high)]
        ends.append(getattr(settings, name))
        yield settings, name, min(ends), max(ends)


def _encode(kit: Kit) -> list[float]:
    shares = [
        (getattr(group, name) - low) / (high - low) for group, name, low, high in _ranges(kit)
    ]
    return [max(0.01, min(0.99, share)) for share in shares]


def _decode(kit: Kit, point: Sequence[float]) -> Kit:
    values: dict[str, dict[str, float]] = {}
    for (settings, name, low, high), share in zip(_ranges(kit), point, strict=True):
        value = low + share * (high - low)
        if name == "period":
            value = whole_ticks(value)
        values.setdefault(settings.section, {})[name] = float(f"{value:.3g}")
    kit = kit.changed(values)
    return with_top_speed(kit) if kit.name == "default" else kit


def _cost(job: tuple[Kit, str, int]) -> float:
    """Three circles, a star and two spells of random commands, each in its own world."""
    kit, engine, seed = job
    size, policy = kit.robot.size, proportional_policy(kit, LEAD)
    paths = [*(circle(0.45 * size) for circle in CIRCLES.values()), star(0.25 * size)]
    laps = [
        _lap_cost(balanced_lap(path, kit, policy, engine, seed + index), size)
        for index, path in enumerate(paths)
    ]
    tilts = [worst_tilt(kit, policy, engine, seed + more, 12 * math.sqrt(size)) for more in (4, 5)]
    stress = sum(_FAILURE if t >= FALL_TILT else min((t / 0.15) ** 2, _FAILURE / 2) for t in tilts)
    return float(np.dot([1, 1, 1, 0.4], laps) + stress) / 3


def balanced_lap(path: PlanarPath, kit: Kit, policy: Policy, engine: str, seed: int) -> PathRun:
    """A few steps on the spot stand in for adapting to the world."""
    with closing(simulate(kit.robot, engine, seed, path.start)) as plant:
        walker = Walker(plant, kit, policy)
        if kit.name == "default":
            hold(walker, Measurement(walker.learner, BodyVelocity(), 10, 14))
            while not walker.gait.standing:
                walker.tick(BodyVelocity())
        return walk_path(plant, walker, path)


def _lap_cost(run: PathRun, size: float) -> float:
    """Time counts in proportion, less once it is short. An error is cheap up to its mark."""
    metrics, pace = run.metrics, math.sqrt(size)
    if run.failure or math.isnan(metrics.lap_time):
        return _FAILURE + 3 * math.log(3)
    errors = (
        metrics.distance_rmse / (0.005 * size),
        metrics.angle_rmse / 0.023,
        metrics.foot_hit_rmse / (0.018 * pace),
    )
    late = math.log(metrics.lap_time / (6.2 * pace))
    slowness = late + 2 * max(late, 0.0)
    return slowness + min(sum(0.4 * math.log1p(error**4) for error in errors), _FAILURE)
