import json
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pybullet_data
import pytest

from dog_cli.bench.nodes.children import Child
from dog_ros.client import Client
from dog_ros.process import Process
from ros_robot import line

FAST = ["--engine", "mujoco", "--set", "sim_driver.real_time_factor=20"]
A1 = str(Path(pybullet_data.getDataPath()) / "a1" / "a1.urdf")


def omnidog(*arguments, cwd=None):
    command = [sys.executable, "-m", "dog_cli", *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=200, cwd=cwd)


@pytest.mark.parametrize(
    ("ending", "robot"), [(signal.SIGINT, []), (signal.SIGTERM, ["--robot", A1])]
)
def test_up_takes_goals_and_ends_cleanly_in_mid_stride(ending, robot):
    with closing(Child("-m", "dog_cli", "up", *FAST, *robot)) as up, Process() as process:
        client = Client(process)
        client.wait_for_mode("idle")
        assert client.outcome(client.follow(line(0.3))).result.error_msg == ""
        client.follow(line(1000))
        client.wait_for_mode("path")
        up.process.send_signal(ending)
        assert up.process.wait(20) == 0
        assert "omnidog is ready" in up.output and "Traceback" not in up.output


def test_ctrl_c_ends_the_wait_for_a_browser():
    patient = "import dog_cli.view.live as live, dog_cli.main as cli; live.BROWSER_WAIT = 1e3"
    with closing(Child("-c", f"{patient}; cli.main()", "up", "--view", *FAST)) as up:
        while "Watch at" not in up.output:
            assert up.process.poll() is None, up.output
            time.sleep(0.05)
        up.process.send_signal(signal.SIGINT)
        assert up.process.wait(20) == 0 and "Traceback" not in up.output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--set", "trot_gait.perod=0.3"], "did you mean period"),
        (["--policy", "missing.npz"], "missing.npz"),
        (["--start", "nan", "0", "0"], "start_x"),
        (["--terrain", "missing.npz"], "missing.npz"),
        (["--namespace", "no spaces"], "namespace"),
    ],
)
def test_up_refuses_bad_input_with_one_message(arguments, cause):
    ran = omnidog("up", *arguments)
    assert ran.returncode == 2 and cause in ran.stderr and "Traceback" not in ran.stderr


def test_the_demo_learns_follows_and_reports(tmp_path):
    ran = omnidog("demo", *FAST, "--json", cwd=tmp_path)
    result = json.loads(ran.stdout)
    assert result["adapt"]["robot_seconds"] <= 60 and len(result["laps"]) == 4
    assert all(lap["distance_rmse"] < 0.01 and not lap["fallen"] for lap in result["laps"])
    assert [file.name for file in tmp_path.iterdir()] == ["omnidog-demo.png"]
