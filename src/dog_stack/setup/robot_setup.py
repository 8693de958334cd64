"""Takes a new robot from its URDF to a tuned gait, safe speed limits and a basis."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dog_model.io.files import check_writable
from dog_model.io.parallel import Progress, no_progress
from dog_model.shapes import CIRCLES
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
) -> Setup:
    """Writes `params.yaml` and `basis.npz` into `folder`."""
    robot, params, basis_file = derived.robot, folder / "params.yaml", folder / "basis.npz"
    check_writable(params)
    first = derived.emboldened()
    search = tune(first, "mujoco", generations, workers, _SPREAD)
    *_, (tuned, _) = progress(search, "tuning", generations)
    # A short search is noisy, and may only have learned the ways of its own simulator.
    kit = safe_speeds(first, tuned, workers, progress)
    plan = TrainingPlan(worlds=worlds, manoeuvres=_MANOEUVRES)
    policy = train(kit, plan, basis_file, workers, progress=progress).mean_policy
    write_tuned(params, kit, "setup", robot=robot.file, basis=basis_file)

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
    }
    return Setup(summary, trials)
