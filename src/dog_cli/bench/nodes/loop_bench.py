"""`omnidog bench loop`."""

import math
import time
from contextlib import closing
from tempfile import TemporaryDirectory

import numpy as np
from omnidog import msg
from omnidog.action import FollowPath
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import JointState

from dog_cli.bench.findings import Findings
from dog_cli.bench.nodes.children import NAMESPACE, Child, SendTimes
from dog_cli.bench.trot.controller_tick import laps, measure_headless
from dog_cli.bench.trot.laps import Laps
from dog_cli.nodes.laps import record_lap
from dog_model.geometry.shapes import CIRCLES
from dog_model.path import PlanarPath
from dog_model.robot import load_robot
from dog_model.settings import Values
from dog_model.state import TICK
from dog_ros.client import Client
from dog_ros.messages import path_message, seconds
from dog_ros.process import Process
from dog_stack.headless import follow
from dog_stack.nodes.stack import bring_up
from dog_stack.runs.metrics import Metrics
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

_COMPARED = ("lap (s)", "distance (cm)", "angle (rad)")
_LONG_GOAL = 36_000


def measure_loop(duration: float, seeds: int) -> Findings:
    findings, kit = Findings(), Kit.of(load_robot())
    measure_headless(findings, kit)
    measure_up(findings, duration)
    _compare_circles(findings, kit, range(1, seeds + 1))
    return findings


def measure_up(findings: Findings, duration: float) -> None:
    """Watches `omnidog up` from another process while it follows a path for `duration`, s."""
    command = ["-m", "dog_cli", "up", "--seed", "1", "--namespace", NAMESPACE]
    command += ["--set", f"**.frame_prefix={NAMESPACE}/", "--set", "sim_driver.publish_clock=false"]
    started = time.monotonic()
    with closing(Child(*command)) as up, Process() as process:
        client = Client(process, NAMESPACE)
        client.wait(lambda: "omnidog is ready" in up.output, "omnidog up")
        ready = time.monotonic() - started
        recorder = SendTimes(client)
        # Contacts are the first of a state's topics to be sent.
        states = recorder.record(msg.FootContacts, "foot_contacts", raw=True)
        commands = recorder.record(JointState, "joint_commands", raw=True)
        client.follow(laps(math.ceil(duration / 4) + 1))
        client.wait_for_mode("path")
        commands.clear()
        used = up.cpu_seconds
        client.pause(duration)
        cores, megabytes = (up.cpu_seconds - used) / duration, up.megabytes
        walking = client.mode == "path"
        steady = list(commands)
        gap = _gap_under_a_long_goal(client, commands)
        recorder.destroy_node()
    sensed, answered = _by_stamp(states, msg.FootContacts), _by_stamp(steady, JointState)
    periods = 1000 * np.diff(list(answered.values()))
    errors = abs(periods - 1000 * TICK)
    delays = [1000 * (sent - sensed[stamp]) for stamp, sent in answered.items() if stamp in sensed]
    findings.tables[f"omnidog up, following a path for {duration:g} s (ms)"] = [
        {"figure": name, "median": np.median(of), "p99": np.percentile(of, 99), "max": max(of)}
        for name, of in (("period error", errors), ("state to command", delays))
    ]
    findings.at_least("ROS loop: still on its path at the end", int(walking), 1)
    findings.at_least("ROS loop: rate (Hz)", round(1000 / periods.mean(), 1), 100)
    findings.at_most("ROS loop: p99 period error (ms)", float(np.percentile(errors, 99)), 1)
    findings.at_most("ROS loop: p99 state to command (ms)", float(np.percentile(delays, 99)), 2)
    findings.at_most(f"ROS loop: longest gap under a {_LONG_GOAL}-pose goal (ms)", 1000 * gap, 80)
    findings.at_most("omnidog up: cores", cores, 0.5)
    findings.at_most("omnidog up: memory (MB)", megabytes, 300)
    findings.at_most("omnidog up: ready after (s)", ready, 5)


def _gap_under_a_long_goal(client: Client, commands: list[tuple[float, bytes]]) -> float:
    """Between two commands, s. On hardware, a gap of 80 ms stops the robot."""
    goal = path_message(np.outer(np.linspace(0.0, 5.0, _LONG_GOAL), (1, 0, 0)), "")
    commands.clear()
    client.send(FollowPath, "follow_path", path=goal)
    client.pause(1.5)
    return float(np.diff([sent for sent, _ in commands]).max())


def _by_stamp(sent: list[tuple[float, bytes]], message_type: type) -> dict[float, float]:
    return {seconds(deserialize_message(data, message_type).header.stamp): at for at, data in sent}


def _compare_circles(findings: Findings, kit: Kit, seeds: range) -> None:
    rows = findings.tables[f"The circles in real time over ROS, seeds 1 to {len(seeds)}"] = []
    for name, circle in CIRCLES.items():
        path, policy = circle(), choose_policy(kit)
        headless = Laps([follow(path, kit, policy, "pybullet", seed).metrics for seed in seeds])
        ros = Laps([_lap_over_ros(path, seed) for seed in seeds])
        rows += [headless.row(path=name, run="headless"), ros.row(path=name, run="ROS")]
        gap = max(abs(ros.mean(figure) / headless.mean(figure) - 1) for figure in _COMPARED)
        findings.at_most(f"{name}: ROS against headless (%)", 100 * gap, 20)


def _lap_over_ros(path: PlanarPath, seed: int) -> Metrics:
    with TemporaryDirectory() as folder, Process(["--ros-args", "--log-level", "warn"]) as process:
        values: Values = {
            "/**": {"frame_prefix": f"{NAMESPACE}/"},
            "sim_driver": {"seed": seed, "publish_clock": False},
            "policy_server": {"folder": folder},
        }
        nodes = bring_up(process, "sim", values, NAMESPACE)
        return record_lap(Client(process, NAMESPACE), nodes, path).metrics
