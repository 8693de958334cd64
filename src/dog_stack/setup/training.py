"""Trains a basis in many simulated worlds."""

import json
import shutil
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from dog_model.errors import InputError
from dog_model.io.archive import Arrays
from dog_model.io.files import check_writable
from dog_model.io.parallel import Progress, in_order, no_progress, run_resumable, work_folder
from dog_stack.plants import simulate
from omni_gait.balance.manoeuvres import spread_manoeuvres
from omni_gait.balance.training import learn_world
from omni_gait.kit import Kit
from omni_gait.policies.basis import RANKS, Basis

_FIRST_TRAINING_SEED = 1_000_000
"""Seeds 1 to 999 are kept for evaluation."""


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
    folder = work_folder(out)
    recipe = json.dumps([kit.robot.urdf.text, kit.name, kit.values, plan.engine, plan.manoeuvres])
    work = partial(world_offsets, kit, plan.engine, plan.manoeuvres)
    seeds = [_FIRST_TRAINING_SEED * (1 + plan.seed) + world for world in range(plan.worlds)]
    results = run_resumable(work, seeds, folder, recipe, workers, cluster)
    offsets = np.array([w["offsets"] for w in in_order(results, plan.worlds, "worlds", progress)])
    basis = Basis.reduce(kit.name, np.array(spread_manoeuvres(kit, plan.manoeuvres)), offsets, rank)
    basis.save(out, kit.robot)
    shutil.rmtree(folder)
    return basis


def world_offsets(kit: Kit, engine: str, manoeuvres: int, seed: int) -> Arrays:
    make_plant = partial(simulate, kit.robot, engine)
    return {"offsets": learn_world(make_plant, kit, spread_manoeuvres(kit, manoeuvres), seed)}
