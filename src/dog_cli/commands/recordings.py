"""`omnidog record` and `omnidog report`."""

from pathlib import Path
from typing import Annotated

import typer

from dog_cli import options as opt

app = typer.Typer()


@app.command()
def record(
    bag: Annotated[
        Path | None, typer.Argument(help="A new folder. [default: omnidog_DATE-TIME]")
    ] = None,
    topics: Annotated[
        list[str] | None, typer.Option("--topic", help="Also this one; may be repeated.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="[default: until Ctrl-C]")] = None,
    namespace: opt.NamespaceOption = "",
    as_json: opt.JsonOption = False,
) -> None:
    """Record a running robot, as a rosbag2 in MCAP."""
    import math
    import sys
    import time
    from contextlib import closing, suppress

    from dog_cli.nodes.recorder import Recorder
    from dog_cli.nodes.remote import remote
    from dog_cli.output import print_result

    bag = bag or Path(time.strftime("omnidog_%Y%m%d-%H%M%S"))
    with remote(namespace) as robot:
        robot.find(lambda: robot.watch.driver)
        with closing(Recorder(robot.node, bag, topics or ())) as recorder:
            print(f"Recording to {bag}; Ctrl-C ends it.", file=sys.stderr, flush=True)
            with suppress(KeyboardInterrupt):
                robot.process.spin_until(lambda: recorder.failure, seconds or math.inf)
        counts = recorder.bag.counts
        print_result({"bag": str(bag), "topics": len(counts), "messages": counts.total()}, as_json)


@app.command("report")
def report_bag(
    bag: Annotated[Path, typer.Argument(help="A bag's folder, or its .mcap, .db3 or .bag file.")],
    path: Annotated[
        str | None,
        typer.Option(help="Measure all movement against this path. [default: those followed]"),
    ] = None,
    namespace: Annotated[str | None, typer.Option(help="[default: the only robot's]")] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write the last run's every tick.")
    ] = None,
    report: opt.ReportOption = None,
    as_json: opt.JsonOption = False,
) -> None:
    """Measure and draw each run in a recording."""
    from dog_cli.output import print_json, print_table
    from dog_cli.reports import check_report_file
    from dog_cli.reports.recording import read_runs, run_result, write_recording_report
    from dog_model.io.files import check_writable
    from dog_model.path_files import load_path

    check_report_file(report)
    check_writable(trace, bag, path, report)
    log = read_runs(bag, load_path(path) if path else None, namespace)
    runs = log.runs()
    if trace:
        runs[-1].trace.save(trace)
    if report:
        write_recording_report(report, bag.name, log)
    rows = [{"run": number, **run_result(run)} for number, run in enumerate(runs, 1)]
    if as_json:
        print_json({"runs": rows})
        return
    for title, key in (("Paths", "lap_time"), ("Crossings", "speed")):
        if chosen := [row for row in rows if key in row]:
            print_table(title, chosen)
