"""`omnidog bench library`."""

import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from dog_cli.bench.findings import Findings, Target
from dog_cli.bench.terrain.boards import TRIALS, Board, cross_boards, load_boards, success
from dog_cli.bench.terrain.library_plans import compare_plans, step_seconds
from dog_cli.bench.terrain.library_plots import draw_eigen_heightmaps, draw_histograms
from dog_cli.output import progress
from dog_model.kinds import DEFAULT_METHOD
from dog_model.robot import load_robot
from gait_library.courses import Course
from gait_library.learned.evaluation import Errors, Examiner
from gait_library.learned.records import Run, scenes_of
from gait_library.learned.teaching import held_out_seeds, lesson_course, record_runs, training_seeds
from gait_library.library import Library
from gait_library.planner import warm_up
from gait_library.report.methods import METHODS

_COURSES = 90
"""How many of the test terrains whole plans are compared on."""


class LibraryBench:
    def __init__(self, work: Path, runs: int, trials: int, workers: int | None) -> None:
        self._robot, self._findings = load_robot(), Findings()
        self._work, self._runs, self._trials, self._workers = work, runs, trials, workers
        self._file = work / "library.npz"

    def measure(self, folder: Path | None, plots: Path | None, ros: bool) -> Findings:
        robot, boards, targets = self._robot, load_boards(folder), self._findings.targets
        warm_up(robot)
        training, test = (
            record_runs(robot, seeds(self._runs), self._work, self._workers, None, progress)
            for seeds in (training_seeds, held_out_seeds)
        )
        began = time.perf_counter()
        library = Library.build(robot, training)
        examiner = Examiner(
            list(METHODS), progress(library.scenes(), "training runs", len(training))
        )
        errors = examiner.errors(progress(scenes_of(robot, test), "test runs", len(test)), library)
        seconds = time.perf_counter() - began
        targets.append(Target("building and evaluating every method (s)", seconds, "<=", 60.0))
        library.save(self._file)
        self._report_errors("test runs", errors)
        if plots:
            draw_histograms(plots / "library-errors.png", errors)
            draw_eigen_heightmaps(plots / "eigen-heightmaps.png", examiner.feet[0].eigen_heightmaps)

        courses = [board.course(trial) for board in boards for trial in range(TRIALS)]
        seeds = held_out_seeds(min(self._runs, _COURSES))
        compare_plans("test runs", library, [lesson_course(s, 1.0) for s in seeds], self._findings)
        on_boards = compare_plans("boards", library, courses, self._findings)
        self._report_errors("boards", examiner.errors(scenes_of(robot, on_boards), library))
        self._time_steps(library, test)
        if ros:
            self._time_service(courses[:: TRIALS // 2 + 1])
        self._cross(boards)
        return self._findings

    def _report_errors(self, name: str, errors: Errors) -> None:
        rows = self._findings.tables[f"Distance from the search's footsteps: {name}"] = (
            errors.rows()
        )
        default = next(row for row in rows if row["method"] == DEFAULT_METHOD)
        self._findings.targets += [
            Target(f"{name}: error over the baseline's", default["of_baseline"], "<=", 0.4),
            Target(f"{name}: steps within 5 mm (%)", 100 * default["within_5_mm"], ">=", 50.0),
        ]

    def _time_steps(self, library: Library, test: Sequence[Run]) -> None:
        scenes = list(scenes_of(self._robot, test[:27]))
        tenth = Library.build(self._robot, library.runs[: len(library.runs) // 10])
        rounds = [(step_seconds(tenth, scenes), step_seconds(library, scenes)) for _ in range(5)]
        small, full = map(median, zip(*rounds, strict=True))
        self._findings.targets += [
            Target("one step (ms)", 1e3 * full, "<=", 0.5),
            Target("a step's time with ten times the library (x)", full / small, "<=", 2.0),
        ]

    def _time_service(self, courses: Sequence[Course]) -> None:
        from dog_cli.bench.nodes.service_timing import service_seconds

        seconds = median(service_seconds(courses, "library", self._file))
        self._findings.targets.append(
            Target("a course over ROS, median (ms)", 1e3 * seconds, "<=", 35.0)
        )

    def _cross(self, boards: Sequence[Board]) -> None:
        rates = {}
        for planner in ("search", "library"):
            outcomes = cross_boards(boards, self._trials, planner, self._file, self._workers)
            rates[planner] = success([one for found in outcomes for one in found])
        self._findings.tables[f"Crossed, of {self._trials} trials a board (%)"] = [rates]
        behind = rates["search"] - rates["library"]
        self._findings.targets.append(
            Target("crossing: behind the search (points)", behind, "<=", 5.0)
        )
