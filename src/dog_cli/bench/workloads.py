"""A small and a large input for every feature, and each feature's Python call and command."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from dog_cli.bench.trot.controller_tick import laps
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map, write_height_map
from dog_model.path import PlanarPath
from dog_model.path_files import load_path
from dog_model.robot import load_robot
from dog_model.state import Pose2D
from gait_library.courses import Course
from gait_library.terrain.generator import generate
from omni_gait.kit import Kit

_SEED = 7001


@dataclass(frozen=True)
class Inputs:
    folder: Path
    large: bool

    def pick(self, small: int, large: int) -> int:
        return large if self.large else small

    @cached_property
    def kit(self) -> Kit:
        return Kit.of(load_robot())

    @cached_property
    def course(self) -> Course:
        """One board of rocks, or ten in a row."""
        boards = [generate("rocks", _SEED + index, 0.04) for index in range(self.pick(1, 10))]
        return Course.over(replace(boards[0], heights=np.hstack([b.heights for b in boards])))

    @cached_property
    def terrain_file(self) -> Path:
        write_height_map(self.folder / "map.npz", self.course.height_map)
        return self.folder / "map.npz"

    @cached_property
    def path_file(self) -> Path:
        return self._saved(laps(self.pick(1, 10)))

    @cached_property
    def dense_path_file(self) -> Path:
        """One metre, recorded at a very high rate."""
        return self._saved(
            PlanarPath.through(np.outer(np.linspace(0, 1, self.pick(10**4, 10**5)), (1, 0)))
        )

    @property
    def terrain_options(self) -> list[object]:
        course = self.course
        return [self.terrain_file, "--start", *course.start, "--goal", *course.goal]

    def _saved(self, path: PlanarPath) -> Path:
        np.savetxt(
            self.folder / "path.csv", path.poses, "%.7f", ",", header="x,y,yaw_rad", comments=""
        )
        return self.folder / "path.csv"


Job = Callable[[], object]


def timed(job: Job) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def follow_job(file: Path, given: Inputs, sensors: str = "mocap") -> Job:
    from dog_stack.controller import Controller
    from dog_stack.headless import follow
    from omni_gait.shipped import choose_policy

    kit = Kit.of(given.kit.robot.with_sensors(sensors))
    Controller.of(kit, None)  # Loading its compiled parts belongs to starting up.
    return lambda: follow(load_path(file), kit, choose_policy(kit)).metrics


def _report(given: Inputs) -> Job:
    from dog_cli.reports import write_path_report
    from dog_stack.headless import follow

    run = follow(load_path(given.path_file), given.kit, None, "mujoco")
    return partial(write_path_report, given.folder / "report.png", {"laps": run})


def _adapt(given: Inputs) -> Job:
    from dog_stack.learning import adapt
    from omni_gait.shipped import choose_basis

    return lambda: adapt(given.kit, choose_basis(given.kit), duration=given.pick(10, 600))[
        0
    ].policy()


def _train(given: Inputs) -> Job:
    from dog_stack.setup.training import TrainingPlan, train

    plan = TrainingPlan(worlds=8, manoeuvres=given.pick(20, 1000))
    return partial(train, given.kit, plan, given.folder / "basis.npz")


def _on_terrain(act: Callable[[Any, Pose2D, Pose2D], object], given: Inputs) -> Job:
    """Reading and preparing the map count; loading the planners and the library doesn't."""
    from gait_library.library import open_library
    from gait_library.planner import Planner, warm_up

    robot, course, file = given.kit.robot, given.course, given.terrain_file
    library = open_library(robot)
    warm_up(robot)

    def job() -> object:
        height_map: HeightMap = read_height_map(file)
        return act(Planner(robot, height_map, library), course.start, course.goal)

    return job


def _plan(method: str, given: Inputs) -> Job:
    return _on_terrain(lambda planner, start, goal: planner.plan(start, goal, method), given)


def _cross(given: Inputs) -> Job:
    from dog_stack.crossing import cross

    return _on_terrain(cross, given)


def _build_library(given: Inputs) -> Job:
    from gait_library.learned.demonstrations import record_runs, training_seeds
    from gait_library.library import Library

    robot, seeds = given.kit.robot, training_seeds(given.pick(10, 100))
    return lambda: Library.build(robot, record_runs(robot, seeds, given.folder / "runs"))


@dataclass(frozen=True)
class Feature:
    sizes: tuple[str, ...]
    """The small input, and the large one if there is any."""
    python: Callable[[Inputs], Job] | None = None
    """Makes the input and the imports ready, and returns what is to be timed."""
    command: Callable[[Inputs], list[object]] | None = None
    running: bool = False
    """Whether the command addresses a running robot."""


CORE_FEATURES = {
    "follow": Feature(
        ("1 lap", "10 laps"),
        lambda g: follow_job(g.path_file, g),
        lambda g: ["follow", g.path_file],
    ),
    "follow onboard": Feature(
        ("1 lap", "10 laps"),
        lambda g: follow_job(g.path_file, g, "onboard"),
        lambda g: ["follow", g.path_file, "--sensors", "onboard"],
    ),
    "dense path": Feature(
        ("10 000 points", "100 000 points"),
        lambda g: follow_job(g.dense_path_file, g),
        lambda g: ["follow", g.dense_path_file],
    ),
    "report": Feature(
        ("1 lap", "10 laps"),
        _report,
        lambda g: [
            "follow",
            g.path_file,
            "--engine",
            "mujoco",
            "--report",
            g.folder / "report.png",
        ],
    ),
    "adapt": Feature(
        ("10 s", "600 s"),
        _adapt,
        lambda g: ["adapt", "--out", g.folder / "policy.npz", "--duration", g.pick(10, 600)],
    ),
    "train": Feature(
        ("8 x 20", "8 x 1000"),
        _train,
        lambda g: [
            "train",
            "--out",
            g.folder / "b.npz",
            "--worlds",
            8,
            "--manoeuvres",
            g.pick(20, 1000),
        ],
    ),
    **{
        f"plan by {method}": Feature(
            ("1 board", "10 boards"),
            partial(_plan, method),
            partial(lambda method, g: ["plan", *g.terrain_options, "--planner", method], method),
        )
        for method in ("library", "search")
    },
    "cross": Feature(("1 board", "10 boards"), _cross, lambda g: ["cross", *g.terrain_options]),
    "library build": Feature(
        ("10 runs", "100 runs"),
        _build_library,
        lambda g: [
            "library",
            "build",
            "--out",
            g.folder / "library.npz",
            "--runs",
            g.pick(10, 100),
        ],
    ),
}
