"""Training in many worlds, and adapting one simulated robot."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dog_model.archive import Arrays
from dog_model.errors import InputError, RobotError
from dog_model.files import check_writable
from dog_model.parallel import run_resumable
from dog_stack.headless import Watcher
from dog_stack.metrics import GAIT_COLUMNS, gait_columns
from dog_stack.plants import simulate
from dog_stack.trace import Trace
from omni_gait.adaptation import DURATION, Adaptation
from omni_gait.basis import RANKS, Basis
from omni_gait.kit import Kit
from omni_gait.manoeuvres import spread_manoeuvres
from omni_gait.training import learn_world
from omni_gait.walker import Walker

_FIRST_TRAINING_SEED = 1_000_000
"""Seeds 1 to 999 are kept for evaluation."""

Progress = Callable[[Iterable[Any], str, int], Iterator[Any]]
"""Passes items through while showing a label and the share of a total."""


def no_progress(items: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    return iter(items)


@dataclass(frozen=True)
class TrainingPlan:
    engine: str = "mujoco"
    worlds: int = 100
    manoeuvres: int = 100
    rank: int | None = None
    """None for the gait's own."""
    seed: int = 0
    """Each draws its own set of worlds."""


def train(
    kit: Kit,
    plan: TrainingPlan,
    out: Path,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> Basis:
    """Writes the basis to `out`. Finished worlds wait beside it, so a killed run resumes."""
    rank = plan.rank or RANKS[kit.name]
    if rank >= min(plan.worlds, plan.manoeuvres):
        raise InputError(f"rank {rank} needs more than {rank} worlds and manoeuvres")
    check_writable(out)
    folder = out.with_name(f"{out.name}.work")
    recipe = json.dumps([kit.robot.urdf.text, kit.name, kit.values, plan.engine, plan.manoeuvres])
    work = partial(world_offsets, kit, plan.engine, plan.manoeuvres)
    seeds = [_FIRST_TRAINING_SEED * (1 + plan.seed) + world for world in range(plan.worlds)]
    results = run_resumable(work, seeds, folder, recipe, workers, cluster)
    found = dict(progress(results, "worlds", plan.worlds))
    offsets = np.array([found[world]["offsets"] for world in range(plan.worlds)])
    basis = Basis.reduce(kit.name, np.array(spread_manoeuvres(kit, plan.manoeuvres)), offsets, rank)
    basis.save(out, kit.robot)
    shutil.rmtree(folder)
    return basis


def world_offsets(kit: Kit, engine: str, manoeuvres: int, seed: int) -> Arrays:
    make_plant = partial(simulate, kit.robot, engine)
    return {"offsets": learn_world(make_plant, kit, spread_manoeuvres(kit, manoeuvres), seed)}


def adapt(
    kit: Kit,
    basis: Basis,
    engine: str = "pybullet",
    seed: int = 0,
    duration: float = DURATION,
    watcher: Watcher | None = None,
) -> tuple[Adaptation, Trace]:
    """Walks the world of `seed` through its manoeuvres. Ask the adaptation for its `policy()`."""
    trace = Trace(GAIT_COLUMNS)
    with closing(simulate(kit.robot, engine, seed)) as plant:
        walker = Walker(plant, kit, basis.mean_policy)
        adaptation = Adaptation(kit, basis, walker.learner, walker.state, duration)
        while not adaptation.done:
            trace.append(plant.truth(), *gait_columns(walker.gait.status))
            if watcher:
                watcher(plant.truth())
            if trace.fallen:
                raise RobotError(f"the robot fell after {adaptation.elapsed:.1f} s of adapting")
            walker.tick(adaptation.step(walker.state, walker.gait.status))
    return adaptation, trace
