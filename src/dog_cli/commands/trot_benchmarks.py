"""The benchmarks of trotting and learning. Times are for two cores."""

from pathlib import Path
from typing import Annotated

import typer

from dog_cli import options as opt
from dog_model.kinds import EngineName

bench = typer.Typer()

Seeds = Annotated[int, typer.Option(min=1, max=999, help="Use the worlds from 1 to this.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the result.")]
Engine = Annotated[EngineName | None, typer.Option(help="[default: both]")]


def _engines(engine: str | None) -> list[str]:
    return [engine] if engine else ["mujoco", "pybullet"]


@bench.command()
def paths(
    seeds: Seeds = 20,
    params: opt.ParamsOption = None,
    items: opt.SetOption = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Circles and other paths, before and after learning (2 min)."""
    from dog_cli.bench.trot.paths import measure_paths
    from dog_cli.choices import Choices

    measure_paths(Choices.of(params=params, items=items).kit, seeds, workers).show(as_json)


@bench.command()
def servos(
    go1: Annotated[
        Path | None,
        typer.Option(metavar="URDF", help="Unitree's Go1. Without it, that is left out."),
    ] = None,
    params: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go1's, from setup. [default: run setup]")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="littledog, busdog or go1.")
    ] = None,
    seeds: Seeds = 20,
    engine: Engine = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Each benchmark robot on its own servos: laps, speed, adapting and blind ground (25 min)."""
    from dog_cli.bench.trot.servos import measure_servos

    measure_servos(go1, params, only or [], seeds, _engines(engine), workers).show(as_json)


@bench.command()
def balance(
    seeds: Seeds = 20,
    actuator: opt.ActuatorOption = None,
    plot: Plot = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """The default gait with learned, shipped, proportional and no centering (2 min)."""
    from dog_cli.bench.papers.balance import measure_balance
    from dog_cli.choices import Choices

    measure_balance(Choices.of(actuator=actuator).kit, seeds, workers, plot).show(as_json)


@bench.command()
def reduction(
    seeds: Seeds = 10,
    engine: Engine = None,
    gait: opt.GaitOption = None,
    plot: Plot = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Error on unseen worlds, against rank and the number of manoeuvres (2 min)."""
    from dog_cli.bench.papers.reduction import measure_reduction
    from dog_cli.choices import Choices

    kit = Choices.of(gait=gait).kit
    measure_reduction(kit, _engines(engine), seeds, workers, plot).show(as_json)


@bench.command()
def payload(
    seeds: Seeds = 10,
    plot: Plot = None,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Recovery from a load that is put on in mid-path (1 min)."""
    from dog_cli.bench.trot.payload import measure_payload
    from dog_cli.choices import Choices

    measure_payload(Choices.of().kit, seeds, workers, plot).show(as_json)


@bench.command()
def training(
    engine: Engine = None,
    worlds: Annotated[int, typer.Option(min=8, help="Fewer give an estimate.")] = 100,
    as_json: opt.JsonOption = False,
) -> None:
    """Time and memory of `omnidog train` (20 min)."""
    from dog_cli.bench.trot.training import measure_training

    measure_training(_engines(engine), worlds).show(as_json)


@bench.command()
def robots(
    files: Annotated[
        list[Path] | None, typer.Argument(help="URDF files. [default: four from pybullet_data]")
    ] = None,
    seeds: Seeds = 3,
    setup: Annotated[bool, typer.Option(help="Also run `omnidog setup` for each.")] = True,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Other quadrupeds, from the URDF, on terrain, and after `omnidog setup` (12 min)."""
    from dog_cli.bench.trot.robots import measure_robots

    measure_robots(files or [], seeds, setup, workers).show(as_json)
