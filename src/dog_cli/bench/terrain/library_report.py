"""The tables and figures of the report "A Gait Library for Rapid Quadruped Locomotion"."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure

from dog_cli.bench.findings import Findings
from dog_cli.bench.terrain.library_plans import compare_plans
from dog_cli.bench.terrain.library_plots import eigen_heightmap_figure, histogram_figure
from dog_cli.output import progress
from dog_model.kinds import DEFAULT_METHOD
from dog_model.robot import load_robot
from gait_library.learned.demonstrations import (
    held_out_seeds,
    record_runs,
    training_course,
    training_seeds,
)
from gait_library.learned.records import scenes_of
from gait_library.library import Library
from gait_library.planner import warm_up
from gait_library.report.evaluation import Errors, Evaluator
from gait_library.report.methods import ALL_METHODS

_COURSES = 90
"""How many of the test terrains whole plans are compared on, at most."""


class LibraryExperiment:
    """Every method learns from `runs` of the search, and is tested on as many others."""

    def __init__(self, work: Path, runs: int, workers: int | None) -> None:
        """`work` keeps the recorded runs."""
        robot = load_robot()
        warm_up(robot)
        training, self.test_runs = (
            record_runs(robot, seeds(runs), work, workers, None, progress)
            for seeds in (training_seeds, held_out_seeds)
        )
        began = time.perf_counter()
        self.library = library = Library.build(robot, training)
        self.evaluator = Evaluator(
            ALL_METHODS, progress(library.scenes(), "training runs", len(training))
        )
        scenes = progress(scenes_of(robot, self.test_runs), "test runs", len(self.test_runs))
        self.errors = self.evaluator.errors(scenes, library)
        self.seconds = time.perf_counter() - began
        """To build and evaluate every method, from the recorded runs."""
        self.findings = Findings()
        add_errors(self.findings, "test runs", self.errors)
        courses = [training_course(seed, 1.0) for seed in held_out_seeds(min(runs, _COURSES))]
        compare_plans("test runs", library, courses, self.findings)

    def histograms(self) -> Figure:
        return histogram_figure(self.errors)

    def eigen_heightmaps(self) -> Figure:
        return eigen_heightmap_figure(self.evaluator.feet[0].eigen_heightmaps)


def library_report(runs: int, workers: int | None) -> tuple[Findings, dict[str, Figure]]:
    """The tables, and the figures by their captions."""
    with TemporaryDirectory() as work:
        experiment = LibraryExperiment(Path(work), runs, workers)
    return experiment.findings, {
        "Each method's distance from the search's footsteps": experiment.histograms(),
        "The first eigen-heightmaps": experiment.eigen_heightmaps(),
    }


def add_errors(findings: Findings, name: str, errors: Errors) -> None:
    for scoring in ("raw", "validated"):
        rows = errors.rows(scoring)
        findings.tables[f"Distance from the search's footsteps, {scoring}: {name}"] = rows
        default = next(row for row in rows if row["method"] == DEFAULT_METHOD)
        about = findings.about(f"{name}, {scoring}")
        about.at_most("error over the mean step's", default["of_baseline"], 0.4)
        about.at_least("steps within 5 mm (%)", 100 * default["within_5_mm"], 50)
