"""The commands for a running robot, each in its own process, as a user runs them."""

import json
import os
import pty
import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial

import numpy as np
import pytest
from geometry_msgs.msg import PoseStamped
from rosbags.highlevel import AnyReader

from dog_model.path_files import load_path
from dog_ros.node import DogNode
from ros_robot import mocked, simulated

BRISK = {"sim_driver": {"real_time_factor": 3.0, "seed": 1001}}


@contextmanager
def started(*words, **streams):
    command = [sys.executable, "-m", "dog_cli", *map(str, words)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | streams
    with subprocess.Popen(command, **streams) as child:
        try:
            yield child
        finally:
            child.kill()


def ended(robot, child):
    robot.wait(lambda: child.poll() is not None, "the command", 90)
    return child.returncode, child.stdout.read(), child.stderr.read()


def omnidog(robot, *words):
    with started(*words, "--json") as child:
        status, output, errors = ended(robot, child)
    assert "Traceback" not in errors
    return json.loads(output) if status == 0 else (status, errors)


def test_a_physical_robot_is_armed_stopped_and_seated():
    with mocked() as robot:
        status, errors = omnidog(robot, "go", 1, 0, 0)
        assert status == 1 and "disarmed" in errors
        assert omnidog(robot, "arm") == {"phase": "ready"}
        assert omnidog(robot, "stop") == {"phase": "stopped"}
        found = omnidog(robot, "status")
        assert found["mode"] == "stopped" and "estop" in found["diagnostics"]["safety gate"]
        assert omnidog(robot, "stop", "--release") == {"phase": "ready"}
        assert omnidog(robot, "sit") == {"phase": "seated"}


def test_stop_loads_no_gait_and_no_simulator():
    program = "import sys, dog_cli.nodes.remote; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"scipy", "numba", "omni_gait", "dog_sim_bridge"} & set(modules)


def test_go_arrives_and_ctrl_c_stands_the_robot():
    with simulated(BRISK) as robot:
        assert omnidog(robot, "go", -0.3, 0.3) == {"goal": "reached"}
        assert robot.pose == pytest.approx((-0.3, 0.3, 2.356), abs=0.06)
        status, errors = omnidog(robot, "go", 5e6, 0, 0)
        assert status == 1 and "the limit is 100 km" in errors
        with started("go", 1000, 0, 0) as child:
            robot.wait_for_mode("path")
            child.send_signal(signal.SIGINT)
            assert ended(robot, child)[0] == 1
        robot.assert_stands()


def test_go_leaves_the_goal_to_nav2():
    with simulated(BRISK) as robot:
        navigator, goals = robot.process.add(partial(DogNode, "bt_navigator")), []
        navigator.create_subscription(PoseStamped, "goal_pose", lambda goal: goals.append(goal), 10)
        robot.pause(0.6)
        assert omnidog(robot, "go", 1, 0, 0) == {"goal": "passed to Nav2"}
        assert goals[0].pose.position.x == 1 and abs(robot.pose.x) < 0.05


def test_keys_drive_only_while_they_are_held():
    keyboard, terminal = pty.openpty()
    with simulated(BRISK) as robot, started("drive", stdin=terminal) as child:
        robot.wait(lambda: os.write(keyboard, b"w") and robot.pose.x > 0.3, "the way forward", 40)
        robot.assert_stands()
        os.write(keyboard, b"x")
        robot.wait_for_mode("stopped")
        os.close(keyboard)
        assert ended(robot, child)[0] == 0
    os.close(terminal)


def test_a_recording_that_is_killed_gives_the_figures_of_the_run_itself(tmp_path):
    bag, page = tmp_path / "run", tmp_path / "run.png"
    with simulated(BRISK) as robot:
        with started("record", bag) as recorder:
            robot.wait(lambda: robot.node.count_subscribers("/followed_path"), "it", 40)
            live = omnidog(robot, "follow", "circle-tangent", "--running")
            robot.pause(1.5)
            recorder.kill()
        (run,) = omnidog(robot, "report", bag, "--report", page)["runs"]
    assert live["success"] and run["success"] and live["distance_rmse"] < 0.01
    for name in ("lap_time", "distance_rmse", "angle_rmse", "foot_hit_rmse"):
        assert run[name] == pytest.approx(live[name], rel=0.1)
    assert page.stat().st_size > 10_000
    with AnyReader([bag]) as reader:  # It checks each type's definition against its hash.
        assert sum(1 for _ in reader.messages()) >= reader.message_count > 1000
    assert np.ptp(load_path(bag).poses[:, :2], axis=0) == pytest.approx(1.0, abs=0.05)
    assert len(load_path(f"{bag}:/desired_path").poses) == 300


def test_a_running_robot_adapts_and_refuses_a_simulators_options():
    with simulated() as robot:
        assert omnidog(robot, "adapt", "--running", "--duration", 15)["manoeuvres"] > 0
        status, errors = omnidog(robot, "follow", "star", "--running", "--seed", 1)
        assert status == 2 and "--seed is for a simulator" in errors
