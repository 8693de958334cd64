"""`omnidog follow --running` and `omnidog adapt --running`."""

from pathlib import Path

from dog_cli.nodes.remote import remote
from dog_cli.output import print_result
from dog_cli.reports import check_report_file, write_path_report
from dog_cli.reports.recording import run_result
from dog_model.errors import RobotError
from dog_model.path import PlanarPath


def follow_running(
    path: PlanarPath,
    title: str,
    frame: str,
    namespace: str,
    trace: Path | None,
    report: Path | None,
    as_json: bool,
) -> None:
    check_report_file(report)
    with remote(namespace) as robot:
        run, failure = robot.follow_and_record(path, frame)
    if run:
        if trace:
            run.trace.save(trace)
        if report:
            write_path_report(report, {title: run.along_path})
        print_result(run_result(run) | {"success": not failure}, as_json)
    if failure:
        raise RobotError(failure)
    if not run:
        print_result({"success": True}, as_json)


def adapt_running(duration: float, namespace: str, as_json: bool) -> None:
    with remote(namespace) as robot:
        result = robot.adapt(duration)
    figures = {
        "robot_seconds": result.robot_seconds,
        "manoeuvres": result.samples,
        "uncertainty": result.uncertainty,
    }
    print_result(figures, as_json)
