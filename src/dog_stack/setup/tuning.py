"""Tunes a gait and its follower by CMA-ES, on training worlds only."""

import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np

from dog_model.errors import from_extra
from dog_model.io.parallel import run_jobs
from dog_model.io.settings_file import write_settings
from dog_model.settings import Values
from dog_model.shared_settings import SharedSettings, actuator_values
from dog_stack.setup.trials import DISTANCE, Aims, Trial, centered_laps_cost, trials
from gait_library.node_settings import LibrarySettings
from omni_gait.kit import Kit, Knob

POPULATION = 14

_FIRST_SEED = 100_000
_STRIDE_SHARES = (1.0, 0.85, 0.72, 0.6, 0.5, 0.4)
_STRIDE_SEEDS = range(90_000, 90_006)


def tune(
    kit: Kit,
    engine: str,
    generations: int,
    workers: int | None = None,
    spread: float = 0.12,
    aims: Aims | None = None,
    first_generation: int = 0,
) -> Iterator[tuple[Kit, float]]:
    """The search's centre and its median cost, after each generation. It starts from `kit`."""
    with from_extra("train"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It asks for Matplotlib, which it doesn't need here.
        import cma

    aims, knobs = (
        aims or Aims(DISTANCE * kit.robot.leg_length, 0.75 * kit.cruising_speed),
        _knobs(kit),
    )
    # With this many knobs and so few runs, their correlations can't be learned.
    options = {"popsize": POPULATION, "bounds": [0, 1], "CMA_diagonal": True, "CMA_mirrors": 0.5}
    options |= {"CMA_mirrormethod": 0, "seed": 1 + first_generation, "verbose": -9}
    search = cma.CMAEvolutionStrategy(_encode(kit, knobs), spread, options)
    for generation in range(first_generation, first_generation + generations):
        points = search.ask()
        # A generation shares its worlds, which makes its ranking fair; the next gets new ones.
        cost = partial(_cost, trials(kit, aims, generation), engine, _FIRST_SEED + 7 * generation)
        kits = [_decode(kit, knobs, point) for point in points]
        costs = [each for _, each in sorted(run_jobs(cost, kits, workers))]
        search.tell(points, costs)
        yield _decode(kit, knobs, search.result.xfavorite), float(np.median(costs))


def best_stride(kit: Kit, workers: int | None = None) -> Kit:
    """For a gait of one speed: the share of it that costs least in PyBullet, in the mean.

    The search ranks within one world, so it is blind to rare falls, and it knows one engine only.
    """
    kits = [kit.with_top_speed(share) for share in _STRIDE_SHARES]
    costs = dict(run_jobs(_stride_cost, kits, workers))
    return kits[min(costs, key=costs.__getitem__)]


def _stride_cost(kit: Kit) -> float:
    easier = cycle(("circle-tangent", "circle-fixed"))
    return sum(centered_laps_cost(next(easier), kit, "pybullet", seed) for seed in _STRIDE_SEEDS)


def write_tuned(
    file: Path, kit: Kit, command: str, library: Path | None = None, **files: str | Path | None
) -> None:
    """A parameter file that stands alone. `files` are the robot's and its basis's."""
    named = {name: str(Path(each).expanduser().resolve()) for name, each in files.items() if each}
    values: Values = {**actuator_values(kit.robot.actuator), **kit.values}
    values[SharedSettings.section] |= {"gait": kit.name, **named}
    if not (sensors := kit.robot.sensors).pose:
        values[SharedSettings.section] |= {"sensors": sensors.name, "localiser": sensors.localiser}
    if library:
        values[LibrarySettings.section] = {"file": str(library.expanduser().resolve())}
    use = "Use it with --params or params_file:=."
    write_settings(file, values, f"Made for {kit.robot.name} by `omnidog {command}`. {use}")


def _knobs(kit: Kit) -> list[Knob]:
    """Each range takes in the value that it starts from, and reaches no further down than up."""
    values, knobs = kit.values, []
    for group, name, low, high in kit.knobs:
        value = values[group.section][name]
        room = max(high - value, 0.3 * abs(value))
        knobs.append(Knob(group, name, max(min(low, value), value - room), max(high, value)))
    return knobs


def _encode(kit: Kit, knobs: list[Knob]) -> list[float]:
    values = kit.values
    shares = [(values[g.section][name] - low) / (high - low) for g, name, low, high in knobs]
    return [max(0.01, min(0.99, share)) for share in shares]


def _decode(kit: Kit, knobs: list[Knob], point: Sequence[float]) -> Kit:
    values: Values = {}
    for (group, name, low, high), share in zip(knobs, point, strict=True):
        value = float(f"{low + share * (high - low):.3g}")
        values.setdefault(group.section, {})[name] = max(low, min(high, value))
    return kit.changed(values)


def _cost(each: list[Trial], engine: str, seed: int, kit: Kit) -> float:
    return sum(trial(kit, engine, seed + index) for index, trial in enumerate(each))
