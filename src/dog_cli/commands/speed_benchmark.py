"""`omnidog bench all`."""

from typing import Annotated, Literal

import typer

from dog_cli import options as opt

bench = typer.Typer()


@bench.command("all")
def everything(
    features: Annotated[
        list[str] | None, typer.Option("--feature", help="Only this one; may be repeated.")
    ] = None,
    size: Annotated[Literal["small", "large"] | None, typer.Option(help="[default: both]")] = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Every feature's time and memory, through Python, the command line and ROS (15 min)."""
    from dog_cli.bench.everything import measure_everything

    measure_everything(features or [], [size] if size else ["small", "large"]).show(as_json)
