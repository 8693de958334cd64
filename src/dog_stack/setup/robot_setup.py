"""Takes a new robot from its URDF to a tuned gait, safe speeds, a basis and a gait library."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dog_model.geometry.shapes import CIRCLES
from dog_model.io.files import check_writable
from dog_model.io.parallel import Progress, no_progress, work_folder
from dog_model.robot import Robot
from dog_stack.headless import PathRun, follow
from dog_stack.setup.safe_speeds import safe_speeds
from dog_stack.setup.training import TrainingPlan, train
from dog_stack.setup.tuning import tune, write_tuned
from omni_gait.kit import Kit

_SPREAD = 0.07
"""A short search does best close to the derived settings."""

_TRIAL_SEED = 300_000
_MANOEUVRES = 60


@dataclass(frozen=True)
class Setup:
    summary: dict[str, Any]
    trials: dict[str, PathRun]
    """The three circles, in a world and an engine that the basis has not seen."""


def set_up(
    derived: Kit,
    folder: Path,
    generations: int,
    worlds: int,
    workers: int | None = None,
    progress: Progress = no_progress,
    runs: int = 0,
) -> Setup:
    """Writes `params.yaml` and `basis.npz` into `folder`, and `library.npz` from `runs` plans."""
    robot, params, basis_file = derived.robot, folder / "params.yaml", folder / "basis.npz"
    check_writable(params)
    first = derived.emboldened()
    search = tune(first, "mujoco", generations, workers, _SPREAD)
    *_, (tuned, _) = progress(search, "tuning", generations)
    # A short search is noisy, and may only have learned the ways of its own simulator.
    kit = safe_speeds(first, tuned, workers, progress)
    plan = TrainingPlan(worlds=worlds, manoeuvres=_MANOEUVRES)
    policy = train(kit, plan, basis_file, workers, progress=progress).mean_policy
    library = own_library(robot, folder / "library.npz", runs, workers, progress)
    write_tuned(params, kit, "setup", library, robot=robot.file, basis=basis_file)

    gait, speed = kit.values["trot_gait"], kit.cruising_speed
    trials = {
        f"{robot.name}, {name} at {speed:.2f} m/s": follow(
            circle(0.5 * robot.size), kit, policy, "pybullet", _TRIAL_SEED
        )
        for name, circle in CIRCLES.items()
    }
    summary = {
        "robot": robot.name,
        "actuator": robot.actuator.name,
        "front_left_hip": robot.joint_names[0],
        "mass": robot.mass,
        "hip_to_hip": robot.hip_to_hip,
        "standing_height": robot.standing_height,
        **{name: gait[name] for name in ("period", "max_speed", "max_side_speed", "max_turn_rate")},
        "cruising_speed": speed,
        "distance_rmse": max(run.metrics.distance_rmse for run in trials.values()),
        "params": str(params),
        "basis": str(basis_file),
        "library": str(library) if library else None,
    }
    return Setup(summary, trials)


def own_library(
    robot: Robot, file: Path, runs: int, workers: int | None, progress: Progress
) -> Path | None:
    """None if the shipped one fits, or if the robot can't cross rough ground."""
    if not (runs and robot.sensors.feet):
        return None
    from gait_library.learned.demonstrations import record_runs, training_seeds  # They need Numba.
    from gait_library.library import Library, open_library

    if open_library(robot):
        return None
    work = work_folder(file)
    # A robot that has no plan on the first terrains would search all the others in vain.
    recorded = record_runs(robot, training_seeds(min(runs, 2)), work, workers)
    if recorded:
        recorded = record_runs(robot, training_seeds(runs), work, workers, None, progress)
        Library.build(robot, recorded).save(file)
    shutil.rmtree(work, ignore_errors=True)
    return file if recorded else None
