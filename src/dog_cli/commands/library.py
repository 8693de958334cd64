"""`omnidog library build`, `eval` and `info`."""

from pathlib import Path
from typing import Annotated

import typer

from dog_cli import options as opt

app = typer.Typer()
library = typer.Typer(help="Build, test and inspect gait libraries.", no_args_is_help=True)
app.add_typer(library, name="library")

File = Annotated[Path | None, typer.Argument(help="[default: the shipped library]")]


@library.command()
def build(
    out: opt.OutOption,
    runs: Annotated[int, typer.Option(min=0, max=10_000, help="New runs of the search.")] = 500,
    seed: Annotated[int, typer.Option(min=0, help="Draws another set of terrains.")] = 0,
    add: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE|DIR", help="Also learn from a library, or a folder of records."),
    ] = None,
    robot: opt.RobotOption = None,
    workers: opt.WorkersOption = None,
    cluster: opt.ClusterOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Record the search on generated terrain, and learn from it.

    Finished runs wait in the folder OUT.work, so the same command resumes a killed build.
    """
    import shutil
    import time

    from dog_cli.output import print_result, progress
    from dog_model.io.files import check_writable
    from dog_model.io.parallel import work_folder
    from dog_model.robot import load_robot
    from gait_library.learned.demonstrations import record_runs, training_seeds
    from gait_library.learned.library_files import read_runs
    from gait_library.library import Library

    check_writable(out)
    began, model, work = time.perf_counter(), load_robot(robot), work_folder(out)
    added = [run for source in add or [] for run in read_runs(source, model)]
    recorded = record_runs(model, training_seeds(runs, seed), work, workers, cluster, progress)
    built = Library.build(model, recorded + added)
    built.save(out)
    shutil.rmtree(work, ignore_errors=True)
    result = {"library": str(out), "runs": len(built.runs), "steps": len(built.memories)}
    print_result({**result, "seconds": time.perf_counter() - began}, as_json)


@library.command("eval")
def evaluate(
    file: File = None,
    methods: Annotated[
        list[str] | None,
        typer.Option("--method", help="A method, or all; may be repeated. [default: default]"),
    ] = None,
    runs: Annotated[int, typer.Option(min=1, max=10_000, help="On terrain it never saw.")] = 50,
    robot: opt.RobotOption = None,
    workers: opt.WorkersOption = None,
    cluster: opt.ClusterOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Compare a library's footsteps with the search's, by any of the methods."""
    from tempfile import TemporaryDirectory

    from dog_cli.output import print_json, print_table, progress
    from dog_model.kinds import DEFAULT_METHOD
    from dog_model.robot import load_robot
    from gait_library.learned.demonstrations import held_out_seeds, record_runs
    from gait_library.learned.library_files import SHIPPED
    from gait_library.learned.records import scenes_of
    from gait_library.library import Library
    from gait_library.report.evaluation import Evaluator
    from gait_library.report.methods import ALL_METHODS

    model, names = load_robot(robot), methods or [DEFAULT_METHOD]
    names = list(ALL_METHODS) if "all" in names else names
    opened = Library.load(file or SHIPPED, model)
    evaluator = Evaluator(names, progress(opened.scenes(), "library's runs", len(opened.runs)))
    with TemporaryDirectory() as work:
        tests = record_runs(model, held_out_seeds(runs), Path(work), workers, cluster, progress)
    errors = evaluator.errors(scenes_of(model, tests), opened)
    raw, validated = errors.rows("raw"), errors.rows("validated")
    if as_json:
        print_json({"methods": validated, "raw": raw})
    else:
        print_table("Mean distance from the search's footsteps: raw", raw)
        print_table("The same among validated footholds, with their costs", validated)


@library.command()
def info(file: File = None, as_json: opt.JsonOption = False) -> None:
    """What a library file holds."""
    from dog_cli.output import print_result
    from dog_model.io.files import MEGABYTE
    from dog_model.state import LEGS
    from gait_library.learned.library_files import LIBRARY_FILE, SHIPPED, read_contents

    file = file or SHIPPED
    contents = read_contents(LIBRARY_FILE, file, None)
    legs = [int(leg) for run in contents.runs for leg in run.steps[:, 0]]
    result = {
        "library": str(file),
        **{
            name: contents.header[name] for name in ("format_version", "robot", "robot_fingerprint")
        },
        "runs": len(contents.runs),
        "steps": len(legs),
        **{f"steps_{name}": legs.count(leg) for leg, name in enumerate(LEGS)},
        "megabytes": file.stat().st_size / MEGABYTE,
    }
    print_result(result, as_json)
