"""`omnidog reproduce`, and the benchmark of the paper's gait. Times are for two cores."""

from pathlib import Path
from typing import Annotated

import typer

from dog_cli import options as opt
from dog_cli.commands.trot_benchmarks import Seeds
from dog_model.errors import InputError, require_extra

app, bench = typer.Typer(), typer.Typer()


@app.command()
def reproduce(
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="The page.")] = Path("papers.html"),
    seeds: Seeds = 20,
    runs: Annotated[
        int, typer.Option(min=10, max=5000, help="For the gait library to learn, and to test it.")
    ] = 200,
    workers: opt.WorkersOption = None,
) -> None:
    """Repeat both papers' experiments (6 min). Their tables and figures go on one page."""
    from dog_model.io.files import check_writable

    if out.suffix.lower() != ".html":
        raise InputError(f"{out}: the page's name ends in .html")
    check_writable(out)
    require_extra("train", "skimage", "sklearn")

    from dog_cli.bench.papers.reproduce import reproduce

    reproduce(out, seeds, runs, workers)
    print(out)


@bench.command()
def paper(
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="littledog or busdog.")
    ] = None,
    seeds: Seeds = 20,
    duration: Annotated[float, typer.Option(help="Robot time to adapt, s.")] = 60.0,
    workers: opt.WorkersOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """The paper's Table I, with its own gait: learned, proportional and no centering (5 min)."""
    from dog_cli.bench.papers.table_one import compare_centerings, table_one

    table_one(compare_centerings(only or [], seeds, workers, duration)).show(as_json)
