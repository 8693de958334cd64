"""The benchmark of walking without motion capture."""

from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from dog_cli import options as opt
from dog_cli.commands.trot_benchmarks import Seeds
from dog_model.kinds import EngineName

bench = typer.Typer()

Part = Literal["drift", "laps", "blind", "adapt", "tick"]


@bench.command()
def sensing(
    go1: Annotated[
        Path | None,
        typer.Option(metavar="URDF", help="Unitree's Go1. Without it, that is left out."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="littledog, busdog, pwmdog or go1.")
    ] = None,
    part: Annotated[Part | None, typer.Option(help="[default: all]")] = None,
    seeds: Seeds = 20,
    engine: Annotated[EngineName, typer.Option()] = "pybullet",
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Without motion capture: drift, laps with a localiser, blind ground and the tick (20 min)."""
    from dog_cli.bench.sensing.targets import measure_sensing

    parts = [part] if part else list(get_args(Part))
    measure_sensing(go1, only or [], parts, seeds, engine, workers).show(as_json)
