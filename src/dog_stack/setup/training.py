"""Trains a basis in many simulated worlds."""

import json
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from dog_model.errors import InputError
from dog_model.io.archive import Arrays
from dog_model.io.files import check_writable
from dog_model.io.parallel import Progress, in_order, no_progress, run_resumable, work_folder
from dog_model.state import BodyVelocity
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis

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
    rank = plan.rank or kit.basis_type.usual_rank
    if rank >= min(plan.worlds, plan.manoeuvres):
        raise InputError(f"rank {rank} needs more than {rank} worlds and manoeuvres")
    check_writable(out)
    folder = work_folder(out)
    robot = kit.robot.urdf.text, repr(kit.robot.actuator)
    recipe = json.dumps([robot, kit.name, kit.values, plan.engine, plan.manoeuvres])
    work = partial(world_offsets, kit, plan.engine, plan.manoeuvres)
    seeds = [_FIRST_TRAINING_SEED * (1 + plan.seed) + world for world in range(plan.worlds)]
    results = run_resumable(work, seeds, folder, recipe, workers, cluster)
    offsets = np.array([w["offsets"] for w in in_order(results, plan.worlds, "worlds", progress)])
    basis = Basis.reduce(kit.name, np.array(kit.manoeuvres(plan.manoeuvres)), offsets, rank)
    basis.save(out, kit.robot)
    shutil.rmtree(folder)
    return basis


def world_offsets(kit: Kit, engine: str, count: int, seed: int) -> Arrays:
    """For each of `count` manoeuvres, m; NaN where the robot fell. It then starts afresh."""
    manoeuvres, offsets = kit.manoeuvres(count), np.full((count, 2), np.nan)
    waiting, guess, correction = _tour(manoeuvres), kit.proportional_policy(), (0.0, 0.0)
    while waiting:
        with closing(Simulator(kit.robot, engine, seed)) as plant:
            controller = Controller.of(kit, guess)
            controller.learner.correction = correction
            while waiting:
                index = waiting.pop(0)
                measurement = controller.measure(manoeuvres[index], *kit.training_swings)
                while not (measurement.done or controller.failure or plant.truth().fallen):
                    plant.write(controller.step(plant.read()))
                if measurement.offset is None:
                    break
                offsets[index], correction = measurement.offset, controller.learner.correction
    return {"offsets": offsets}


def _tour(manoeuvres: Sequence[BodyVelocity]) -> list[int]:
    """Each next one is the nearest, so its speed and its offset are soon reached."""
    points = np.array(manoeuvres)
    points /= np.maximum(points.std(axis=0), 1e-9)
    left, order, here = list(range(len(points))), [], np.zeros(3)
    while left:
        order.append(left.pop(int(np.argmin(np.linalg.norm(points[left] - here, axis=1)))))
        here = points[order[-1]]
    return order
