"""The benchmarks of rough terrain. Times are for two cores."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from dog_cli import options as opt

bench = typer.Typer()

Boards = Annotated[
    Path | None, typer.Option(metavar="DIR", help="A folder of height maps. [default: generated]")
]
Trials = Annotated[int, typer.Option(min=1, max=20, help="Crossings of each board, of its 20.")]


@bench.command()
def crossing(
    boards: Boards = None,
    go1: Annotated[
        Path | None,
        typer.Option(metavar="URDF", help="Unitree's Go1. Without it, that is left out."),
    ] = None,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="littledog, busdog or go1; map, camera, room, shifted, noisy or scaling.",
        ),
    ] = None,
    trials: Trials = 20,
    planner: Annotated[Literal["library", "search", "both"], typer.Option()] = "library",
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Success and speed by map and by camera, and planning time (4 min a trial of eight boards)."""
    from dog_cli.bench.terrain.crossing import measure_crossing

    planners = ["search", "library"] if planner == "both" else [planner]
    measure_crossing(boards, go1, only or [], trials, planners, workers).show(as_json)


@bench.command()
def library(
    boards: Boards = None,
    runs: Annotated[
        int, typer.Option(min=10, max=5000, help="To train, and as many to test.")
    ] = 500,
    trials: Trials = 4,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw the results.")] = None,
    work: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the recorded runs here, and reuse them."),
    ] = None,
    ros: Annotated[bool, typer.Option(help="Also time the ROS service.")] = True,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Every method's error; the default's plans, speed and crossings (9 min)."""
    from tempfile import TemporaryDirectory

    from dog_cli.bench.terrain.library import LibraryBench

    with TemporaryDirectory() as folder:
        measurement = LibraryBench(work or Path(folder), runs, trials, workers)
        measurement.measure(boards, plots, ros).show(as_json)


@bench.command()
def mapping(
    metres: Annotated[float, typer.Option(min=5, max=1000, help="Of the long walk.")] = 50.0,
    as_json: opt.JsonOption = False,
) -> None:
    """The cost of a new map, and the memory of a long crawl by camera (2 min)."""
    from dog_cli.bench.terrain.mapping import measure_mapping

    measure_mapping(metres).show(as_json)
