"""`omnidog bench library`."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from dog_cli.bench.findings import Findings
from dog_cli.bench.terrain.boards import TRIALS, Board, cross_boards, load_boards, success
from dog_cli.bench.terrain.library_plans import compare_plans, step_seconds
from dog_cli.bench.terrain.library_report import LibraryExperiment, add_errors
from dog_cli.reports.figures import save_figure
from dog_model.robot import load_robot
from gait_library.courses import Course
from gait_library.learned.records import Run, scenes_of
from gait_library.library import Library


class LibraryBench:
    def __init__(self, work: Path, runs: int, trials: int, workers: int | None) -> None:
        self._robot, self._findings = load_robot(), Findings()
        self._work, self._runs, self._trials, self._workers = work, runs, trials, workers
        self._file = work / "library.npz"

    def measure(self, folder: Path | None, plots: Path | None, ros: bool) -> Findings:
        boards = load_boards(folder)
        experiment = LibraryExperiment(self._work, self._runs, self._workers)
        library, self._findings = experiment.library, (findings := experiment.findings)
        findings.at_most("building and evaluating every method (s)", experiment.seconds, 60)
        library.save(self._file)
        if plots:
            save_figure(plots / "library-errors.png", experiment.histograms())
            save_figure(plots / "eigen-heightmaps.png", experiment.eigen_heightmaps())

        courses = [board.course(trial) for board in boards for trial in range(TRIALS)]
        on_boards = scenes_of(self._robot, compare_plans("boards", library, courses, findings))
        add_errors(findings, "boards", experiment.evaluator.errors(on_boards, library))
        self._time_steps(library, experiment.test_runs)
        if ros:
            self._time_service(courses[:: TRIALS // 2 + 1])
        if self._trials:
            self._cross(boards)
        return findings

    def _time_steps(self, library: Library, test: Sequence[Run]) -> None:
        scenes = list(scenes_of(self._robot, test[:27]))
        tenth = Library.build(self._robot, library.runs[: len(library.runs) // 10])
        rounds = [(step_seconds(tenth, scenes), step_seconds(library, scenes)) for _ in range(5)]
        small, full = map(median, zip(*rounds, strict=True))
        self._findings.at_most("one step (ms)", 1e3 * full, 0.5)
        self._findings.at_most("a step's time with ten times the library (x)", full / small, 2)

    def _time_service(self, courses: Sequence[Course]) -> None:
        from dog_cli.bench.nodes.service_timing import service_seconds

        seconds = median(service_seconds(courses, "library", self._file))
        self._findings.at_most("a course over ROS, median (ms)", 1e3 * seconds, 35)

    def _cross(self, boards: Sequence[Board]) -> None:
        rates = {}
        for planner in ("search", "library"):
            outcomes = cross_boards(boards, self._trials, planner, self._file, self._workers)
            rates[planner] = success([one for found in outcomes for one in found])
        self._findings.tables[f"Crossed, of {self._trials} trials a board (%)"] = [rates]
        behind = rates["search"] - rates["library"]
        self._findings.at_most("crossing: behind the search (points)", behind, 5)
