"""Drawings of runs. Matplotlib is imported only once one is drawn."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from dog_model.errors import InputError
from dog_model.io.files import check_writable

if TYPE_CHECKING:
    from dog_model.height_map import HeightMap
    from dog_model.robot import Robot
    from dog_stack.crossing import Crossing
    from dog_stack.headless import PathRun
    from dog_stack.runs.trace import Trace
    from gait_library.plan import Plan

SUFFIXES = (".png", ".svg", ".pdf", ".html")


def check_report_file(file: Path | None, animation: bool = False) -> None:
    """Refuses, before a long run, a name that no report could be written to."""
    if file is None:
        return
    suffixes = (*SUFFIXES, ".gif") if animation else SUFFIXES
    if file.suffix.lower() not in suffixes:
        raise InputError(f"{file}: a report's name ends in {', '.join(suffixes)}")
    check_writable(file)


def write_path_report(file: Path, runs: Mapping[str, PathRun]) -> None:
    """For each titled run: desired against actual path, errors over time, and footfalls."""
    from dog_cli.reports.figures import save_figure
    from dog_cli.reports.path_figure import path_figure

    save_figure(file, path_figure(runs), ", ".join(runs))


def write_run_report(file: Path, title: str, run: PathRun, robot: Robot) -> None:
    """As `write_path_report`; or, to a `.gif` file, an animation."""
    if file.suffix.lower() == ".gif":
        from dog_cli.reports.animation import write_animation

        write_animation(file, title, run, robot)
    else:
        write_path_report(file, {title: run})


def write_crossing_report(file: Path, title: str, run: Crossing, robot: Robot) -> None:
    """As `write_terrain_report`, with the robot's own map as it grew; or, to a `.gif`, a film."""
    if file.suffix.lower() == ".gif":
        from dog_cli.reports.animation import write_crossing_animation

        write_crossing_animation(file, title, run, robot)
    else:
        from dog_cli.reports.figures import save_figure
        from dog_cli.reports.terrain_figure import terrain_figure

        figure = terrain_figure(title, run.height_map, run.plans, run.trace, run.maps)
        save_figure(file, figure, title)


def write_terrain_report(
    file: Path, title: str, terrain: HeightMap, plans: Sequence[Plan], trace: Trace | None = None
) -> None:
    """The terrain, the numbered footsteps and the body's path. Later plans replace earlier ones."""
    from dog_cli.reports.figures import save_figure
    from dog_cli.reports.terrain_figure import terrain_figure

    save_figure(file, terrain_figure(title, terrain, plans, trace), title)
