"""`omnidog demo`: a lap, a minute of learning, and more laps, all over ROS."""

import sys
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from omnidog.action import Adapt

from dog_cli.nodes.laps import finish, record_lap
from dog_cli.output import print_json, print_table
from dog_cli.reports import check_report_file, write_path_report
from dog_cli.view import live_view
from dog_model.geometry.shapes import SHAPES
from dog_model.path import PlanarPath
from dog_model.settings import Values
from dog_model.shared_settings import robot_of
from dog_ros.client import Client
from dog_ros.process import Process
from dog_stack.headless import PathRun
from dog_stack.nodes.stack import bring_up
from omni_gait.balance.adaptation import DURATION
from omni_gait.kit import Kit

_PATHS = ("circle-spin", "circle-tangent", "star")
_RADIUS = 0.5
"""m at size 1."""
_WATCHED_ADAPTING = 30.0
"""s. A view slows the simulator to real time, so the learning is cut short."""


def run_demo(
    values: Values, namespace: str, report: Path | None, view: bool, as_json: bool
) -> None:
    check_report_file(report)
    shared = values["/**"]
    kit = Kit.of(robot_of(values), shared.get("gait", "default"))
    paths = {name: SHAPES[name](_RADIUS * kit.robot.size) for name in _PATHS}
    learns = _can_learn(kit, values)
    with live_view(view, kit.robot, path=paths[_PATHS[0]]) as window:
        with TemporaryDirectory() as folder, Process() as process:
            nodes = bring_up(process, "sim", _apart(values, namespace, folder), namespace)
            nodes["sim_driver"].watchers += [window] if window else []
            runs, adapted = _perform(Client(process, namespace), nodes, paths, learns, window)
        if report:
            write_path_report(report, runs)
        rows = [{"path": name, **asdict(run.metrics)} for name, run in runs.items()]
        if as_json:
            print_json({"success": True, "laps": rows, "adapt": adapted, "report": str(report)})
        else:
            print_table("Laps over ROS", rows)
            print(f"The report is in {report}.")


def _perform(
    client: Client, nodes: dict[str, Any], paths: dict[str, PlanarPath], learns: bool, window: Any
) -> tuple[dict[str, PathRun], dict[str, float]]:
    runs, adapted, first = {}, {}, paths[_PATHS[0]]
    client.wait_for_mode("idle")
    if learns:
        adapting = _WATCHED_ADAPTING if window else DURATION
        _say(f"Following {_PATHS[0]}, before any learning.")
        runs[f"{_PATHS[0]}, before adapting"] = record_lap(client, nodes, first)
        _say(f"Adapting to this robot for {adapting:g} s of its time.")
        result = finish(client, client.send(Adapt, "adapt", duration=adapting))
        adapted = {name: getattr(result, name) for name in ("samples", "robot_seconds")}
        finish(client, client.follow(PlanarPath(first.poses[:1])))
    for name, path in paths.items():
        _say(f"Following {name}.")
        if window:
            window.show_path(path)
        runs[name] = record_lap(client, nodes, path)
    return runs, adapted


def _can_learn(kit: Kit, values: Values) -> bool:
    """Not with the paper's gait, which needs many minutes, nor when the user chose the policy."""
    chosen = values["policy_server"].get("policy") or values["balance_learner.online"].get("frozen")
    return kit.takes_velocity and not chosen


def _apart(values: Values, namespace: str, folder: str) -> Values:
    """Its frames, clock and files keep clear of any robot that runs on this machine."""
    defaults: Values = {
        "/**": {"frame_prefix": f"{namespace.strip('/')}/".lstrip("/")},
        "sim_driver": {"seed": 1, "real_time_factor": 4.0, "publish_clock": not namespace},
        "policy_server": {"folder": folder},
    }
    return values | {section: defaults[section] | values[section] for section in defaults}


def _say(text: str) -> None:
    print(text, file=sys.stderr)
