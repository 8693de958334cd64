"""Tunes a gait and its follower by CMA-ES, on training worlds only."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from dog_model.io.parallel import run_jobs
from dog_model.io.settings_file import write_settings
from dog_model.settings import Values
from dog_model.shared_settings import SharedSettings, actuator_values
from dog_stack.setup.evolution import evolve
from dog_stack.setup.trials import DISTANCE, Aims, Trial, centered_laps_cost, trials
from gait_library.node_settings import LibrarySettings
from omni_gait.kit import Kit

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
    aims = aims or Aims(DISTANCE * kit.robot.leg_length, 0.75 * kit.cruising_speed)

    def cost_in(generation: int) -> partial[float]:
        seed = _FIRST_SEED + 7 * generation
        return partial(_cost, trials(kit, aims, generation), engine, seed, kit)

    numbers = range(first_generation, first_generation + generations)
    for values, cost in evolve(kit.values, kit.knobs, cost_in, numbers, spread, workers):
        yield kit.changed(values), cost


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


def _cost(each: list[Trial], engine: str, seed: int, kit: Kit, values: Values) -> float:
    kit = kit.changed(values)
    return sum(trial(kit, engine, seed + index) for index, trial in enumerate(each))
