"""The features of `dog_cli.bench.workloads`, through ROS."""

import os
import pty
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from subprocess import DEVNULL, Popen
from typing import Any
from urllib.request import urlopen

import numpy as np
from geometry_msgs.msg import Twist
from omnidog.action import Adapt, FollowPath, WalkFootsteps
from sensor_msgs.msg import Joy

from dog_cli.bench.nodes.children import NAMESPACE, Child
from dog_cli.bench.nodes.service_timing import service_seconds
from dog_cli.bench.tool_workloads import staircase_file
from dog_cli.bench.workloads import Inputs, timed
from dog_cli.nodes.laps import finish
from dog_cli.nodes.recorder import Recorder
from dog_model.errors import RobotError
from dog_model.path_files import load_path
from dog_model.settings import Values
from dog_ros.client import Client
from dog_ros.messages import path_message, pose_message
from dog_ros.node import MAP
from dog_ros.process import Process
from dog_stack.nodes.joystick import JoystickNode
from dog_stack.nodes.stack import bring_up

_GOAL_TIMEOUT = 600.0
"""s."""


@contextmanager
def _robot(
    given: Inputs, sim: dict[str, Any], nav2: str = "none", sensors: str = "mocap"
) -> Iterator[Client]:
    """Standing, with the simulator as fast as it goes."""
    values: Values = {
        "/**": {"frame_prefix": f"{NAMESPACE}/", "sensors": sensors},
        "sim_driver": {"real_time_factor": 100.0, "publish_clock": False, **sim},
        "policy_server": {"folder": str(given.folder)},
        "footstep_server.library": {"folder": str(given.folder), "learn": False},
        "path_follower.nav2": {"server": nav2},
    }
    with Process(["--ros-args", "--log-level", "warn"]) as process:
        bring_up(process, "sim", values, NAMESPACE)
        client = Client(process, NAMESPACE)
        client.wait_for_mode("idle")
        yield client


def _until_it_stands(client: Client, action: Any, name: str, **goal: Any) -> float:
    return timed(lambda: finish(client, client.send(action, name, **goal), _GOAL_TIMEOUT))


def _act(given: Inputs, action: Any, name: str, sim: dict[str, Any], **goal: Any) -> float:
    with _robot(given, sim) as client:
        return _until_it_stands(client, action, name, **goal)


def _follow(file: Path, given: Inputs, sensors: str = "mocap") -> float:
    path = path_message(load_path(file).poses, MAP)
    with _robot(given, {}, sensors=sensors) as client:
        return _until_it_stands(client, FollowPath, "follow_path", path=path)


def _nav2(given: Inputs) -> float:
    from nav2_msgs.action import FollowPath

    cells = np.loadtxt(staircase_file(given), delimiter=",", skiprows=1)
    path = path_message(np.insert(cells, 2, 0.0, axis=1), MAP)
    with _robot(given, {}, "active") as client:
        return _until_it_stands(client, FollowPath, "follow_path", path=path)


def _record(given: Inputs) -> float:
    """The laps of `follow`, while a recorder runs in the same process."""
    path = path_message(load_path(given.path_file).poses, MAP)
    with _robot(given, {}) as client, closing(Recorder(client.node, given.folder / "bag")):
        return _until_it_stands(client, FollowPath, "follow_path", path=path)


def _joystick(given: Inputs) -> float:
    """Each message waits for the cmd_vel that answers the one before."""
    with Process() as process:
        process.add(JoystickNode, {}, NAMESPACE)
        client, answers = Client(process, NAMESPACE), list[Twist]()
        joy, count = Joy(axes=[0.0, 1.0], buttons=[0] * 9 + [1]), given.pick(100, 1000)

        def answer(twist: Twist) -> None:
            answers.append(twist)
            client.publish("joy", joy)

        client.node.create_subscription(Twist, "cmd_vel", answer, 10)
        client.publish("joy", joy)
        return timed(lambda: client.wait(lambda: len(answers) >= count, "cmd_vel"))


def _keyboard(given: Inputs) -> float:
    """Each key of `omnidog drive` waits until cmd_vel has answered the one before."""
    keyboard, terminal = pty.openpty()
    command = [sys.executable, "-m", "dog_cli", "drive", "--namespace", NAMESPACE]
    with (
        _robot(given, {"real_time_factor": 1.0}) as client,
        Popen(command, stdin=terminal, stdout=DEVNULL) as drive,
    ):
        commands = client.record(Twist, "cmd_vel")

        def press(key: bytes, sign: int) -> None:
            os.write(keyboard, key)
            client.wait(lambda: commands and sign * commands[-1].linear.x > 0, "cmd_vel")

        def press_all() -> None:
            for key in [(b"w", 1), (b"s", -1)] * given.pick(5, 50):
                press(*key)

        try:
            client.wait(lambda: os.write(keyboard, b"s") and commands, "omnidog drive")
            return timed(press_all)
        finally:
            drive.terminate()


def _page(given: Inputs) -> float:
    """From starting `omnidog up --view` on a terrain until it serves the page."""
    words = ["up", "--view", "--namespace", NAMESPACE, "--terrain", str(given.terrain_file)]
    started = time.perf_counter()
    with closing(Child("-m", "dog_cli", *words)) as up:
        while not (address := re.search(r"http://[\d.:]+", up.output)):
            if up.process.poll() is not None:
                raise RobotError(up.output)
            time.sleep(0.01)
        with urlopen(address[0]) as page:
            page.read()
        seconds = time.perf_counter() - started
        up.kill()  # It may still be starting its nodes.
        return seconds


def _cross(given: Inputs) -> float:
    from gait_library.planner import warm_up

    warm_up(given.kit.robot)
    start = dict(zip(("start_x", "start_y", "start_yaw"), given.course.start, strict=True))
    sim, goal = {"terrain": str(given.terrain_file), **start}, pose_message(given.course.goal, MAP)
    return _act(given, WalkFootsteps, "walk_footsteps", sim, goal=goal)


def _plan(method: str, given: Inputs) -> float:
    return service_seconds([given.course], method)[0]


OVER_ROS: dict[str, Callable[[Inputs], float]] = {
    "follow": lambda given: _follow(given.path_file, given),
    "follow onboard": lambda given: _follow(given.path_file, given, "onboard"),
    "dense path": lambda given: _follow(given.dense_path_file, given),
    "adapt": lambda given: _act(given, Adapt, "adapt", {}, duration=float(given.pick(10, 600))),
    "plan by library": partial(_plan, "library"),
    "plan by search": partial(_plan, "search"),
    "cross": _cross,
    "grid plan": _nav2,
    "record": _record,
    "joystick": _joystick,
    "keyboard": _keyboard,
    "page": _page,
}


def time_over_ros(feature: str, folder: str, size: str) -> float | None:
    """None if ROS doesn't offer the feature."""
    return OVER_ROS[feature](Inputs(Path(folder), size == "large")) if feature in OVER_ROS else None
