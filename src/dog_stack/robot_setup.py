"""Takes a new robot from its URDF to a tuned gait, safe speed limits and a basis."""

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from dog_model.errors import RobotError
from dog_model.files import check_writable
from dog_model.parallel import Progress, no_progress, run_jobs
from dog_model.robot import load_robot
from dog_model.settings_file import write_settings
from dog_model.shapes import CIRCLES
from dog_model.shared_settings import SharedSettings
from dog_model.state import FALL_TILT
from dog_stack.headless import PathRun, follow
from dog_stack.stress import worst_tilt
from dog_stack.training import TrainingPlan, train
from dog_stack.tuning import tune, with_top_speed
from omni_gait.kit import Kit
from omni_gait.manoeuvres import proportional_policy

_FIRST_SPEED = 1.25
_SPREAD = 0.07
"""A short search does best close to the derived settings, starting a little faster than those."""
_SPEED_SHARES = (1.0, 0.88, 0.76, 0.64, 0.5, 0.35, 0.2)
_STRESS_SEEDS = range(200_000, 200_008)
_STRESS_TIME = 25.0
"""For each seed, s at size 1."""
_SAFE_TILT = 0.4 * FALL_TILT
_TRIAL_SEED = 300_000
_MANOEUVRES = 60


@dataclass(frozen=True)
class Setup:
    summary: dict[str, Any]
    trials: dict[str, PathRun]
    """The three circles, in a world and an engine that the basis has not seen."""


def set_up(
    urdf: Path,
    folder: Path,
    generations: int,
    worlds: int,
    workers: int | None = None,
    progress: Progress = no_progress,
) -> Setup:
    """Writes `params.yaml` and `basis.npz` into `folder`."""
    robot, params, basis_file = load_robot(urdf), folder / "params.yaml", folder / "basis.npz"
    check_writable(params)
    start = with_top_speed(Kit.of(robot), _FIRST_SPEED if robot.size != 1 else 1.0)
    search = tune(start, "mujoco", generations, workers, _SPREAD)
    *_, (tuned, _) = progress(search, "tuning", generations)
    kit = safe_speeds(tuned, workers, progress)
    plan = TrainingPlan(worlds=worlds, manoeuvres=_MANOEUVRES)
    policy = train(kit, plan, basis_file, workers, progress=progress).mean_policy
    files = {"robot": str(urdf.resolve()), "basis": str(basis_file.resolve())}
    comment = f"Made for {robot.name} by `omnidog setup`. Use it with --params or params_file:=."
    write_settings(params, {SharedSettings.section: files, **kit.values}, comment)

    gait, speed = kit.values["trot_gait"], kit.values["path_follower"]["speed"]
    trials = {
        f"{robot.name}, {name} at {speed:.2f} m/s": follow(
            circle(0.5 * robot.size), kit, policy, "pybullet", _TRIAL_SEED
        )
        for name, circle in CIRCLES.items()
    }
    summary = {
        "robot": robot.name,
        "mass": robot.mass,
        "hip_to_hip": robot.hip_to_hip,
        "standing_height": robot.standing_height,
        **{name: gait[name] for name in ("period", "max_speed", "max_side_speed", "max_turn_rate")},
        "cruising_speed": speed,
        "distance_rmse": max(run.metrics.distance_rmse for run in trials.values()),
        "params": str(params),
        "basis": str(basis_file),
    }
    return Setup(summary, trials)


def safe_speeds(kit: Kit, workers: int | None = None, progress: Progress = no_progress) -> Kit:
    """The kit, slowed until random commands past its limits leave it well short of falling.

    The check runs in PyBullet, so it also catches what the search got away with in MuJoCo only.
    """
    seconds = _STRESS_TIME * math.sqrt(kit.robot.size)
    for share in _SPEED_SHARES:
        slower = with_top_speed(kit, share)
        drive = partial(
            worst_tilt, slower, proportional_policy(slower), "pybullet", seconds=seconds
        )
        tilts = run_jobs(drive, _STRESS_SEEDS, workers)
        label = f"stress at {share:.0%} of the tuned speed"
        if max(tilt for _, tilt in progress(tilts, label, len(_STRESS_SEEDS))) < _SAFE_TILT:
            return slower
    raise RobotError(
        f"{kit.robot.name} falls even at {_SPEED_SHARES[-1]:.0%} of the tuned speed;"
        " check the URDF's masses, efforts and velocities"
    )
