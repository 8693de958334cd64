"""The launch files need a ROS installation; the executables that they start don't."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from dog_cli.bench.nodes.children import Child
from dog_ros.client import Client
from dog_ros.process import Process
from dog_stack.configuration.node_list import robot_nodes
from ros_robot import line

ROOT = Path(__file__).parents[3]
LAUNCH = "import sys; from ros2cli.cli import main; sys.exit(main(argv=sys.argv[1:]))"


def executable(name):
    prefixes = [sys.prefix, *os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)]
    return str(next(f for p in prefixes if (f := Path(p, "lib", "omnidog", name)).exists()))


def test_the_nodes_work_together_as_processes_and_each_ends_on_ctrl_c():
    with ExitStack() as stack, Process() as process:
        children = [
            stack.enter_context(closing(Child(executable(member.name))))
            for member in robot_nodes("sim", {})
        ]
        client = Client(process)
        client.patience = 60.0
        client.wait_for_mode("idle")
        client.wait(lambda: client.node.count_publishers("/joint_commands"), "the trot")
        client.wait(lambda: client.node.count_subscribers("/allowance") == 5, "every node")
        client.pause(1.5)  # They must also have heard /tf_static.
        assert client.outcome(client.follow(line(0.2))).result.error_msg == ""
        for child in children:
            child.process.send_signal(signal.SIGINT)
        assert [child.process.wait(20) for child in children] == [0] * len(children)


@pytest.mark.parametrize(
    ("file", "arguments", "mode"),
    [
        ("sim.launch.py", ["path:=star", "seed:=1001", "frame_prefix:=1"], "path"),
        ("robot.launch.py", [f"params_file:={ROOT / 'config' / 'mock_robot.yaml'}"], "disarmed"),
    ],
)
def test_ros2_launch(file, arguments, mode):
    pytest.importorskip("ros2launch")
    command = [
        sys.executable,
        "-c",
        LAUNCH,
        "launch",
        "omnidog",
        file,
        "namespace:=rex",
        *arguments,
    ]
    launch = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True)
    try:
        with Process() as process:
            client = Client(process, "rex")
            client.patience = 30.0
            client.wait_for_mode(mode)
            client.pause(2.0)
    finally:
        os.killpg(launch.pid, signal.SIGINT)
        output = launch.communicate(timeout=30)[0]
    assert output.count("process has finished cleanly") == 6, output


@pytest.mark.parametrize(
    ("argument", "cause"),
    [("actuator:=steam", "steam"), ("localiser:=true", "no localiser"), ("rviz:=true", "rviz2")],
)
def test_a_launch_that_cannot_work_starts_no_process(argument, cause):
    pytest.importorskip("ros2launch")
    if cause == "rviz2" and shutil.which("rviz2"):
        pytest.skip("rviz2 is installed")
    command = [sys.executable, "-c", LAUNCH, "launch", "omnidog", "sim.launch.py", argument]
    ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert ran.returncode and cause in ran.stdout and "process started" not in ran.stdout
