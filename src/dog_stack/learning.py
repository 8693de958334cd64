"""Training in many worlds, and adapting one simulated robot."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dog_model.archive import Arrays
from dog_model.errors import RobotError
from dog_model.parallel import run_resumable
from dog_stack.headless import Watcher
from dog_stack.plants import simulate
from omni_gait.adaptation import DURATION, Adaptation
from omni_gait.basis import Basis
from omni_gait.kit import Kit
from omni_gait.manoeuvres import spread_manoeuvres
from omni_gait.training import learn_world
from omni_gait.walker import Walker

FIRST_TRAINING_SEED = 10_000
"""Seeds 1 to 999 are kept for evaluation."""

Progress = Callable[[Iterable[Any], str, int], Iterator[Any]]
"""Passes items through while showing a label and the share of a total."""


def no_progress(items: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    return iter(items)


def train(
    kit: Kit,
    folder: Path,
    engine: str = "mujoco",
    worlds: int = 100,
    manoeuvres: int = 100,
    rank: int | None = None,
    first_seed: int = FIRST_TRAINING_SEED,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress = no_progress,
) -> Basis:
    """Each finished world is kept in `folder`, so the same call resumes a killed one."""
    recipe = json.dumps([kit.robot.urdf.text, kit.name, kit.values, engine, manoeuvres])
    work = partial(world_offsets, kit, engine, manoeuvres)
    seeds = range(first_seed, first_seed + worlds)
    found = dict(
        progress(run_resumable(work, seeds, folder, recipe, workers, cluster), "worlds", worlds)
    )
    offsets = np.array([found[index]["offsets"] for index in range(worlds)])
    return Basis.reduce(kit.name, np.array(spread_manoeuvres(kit, manoeuvres)), offsets, rank)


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
) -> Adaptation:
    """The finished adaptation of the world of `seed`; ask it for its `policy()`."""
    with closing(simulate(kit.robot, engine, seed)) as plant:
        walker = Walker(plant, kit, basis.mean_policy)
        adaptation = Adaptation(kit, basis, walker.learner, walker.state, duration)
        while not adaptation.done:
            walker.tick(adaptation.step(walker.state, walker.gait.status))
            if watcher:
                watcher(plant.truth())
            if plant.truth().fallen:
                raise RobotError(f"the robot fell after {adaptation.elapsed:.1f} s of adapting")
    return adaptation
