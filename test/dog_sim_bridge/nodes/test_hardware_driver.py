import math
import os
import re
import time
from pathlib import Path

import pytest
from omnidog import msg
from omnidog.action import Adapt
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import SetBool, Trigger

from dog_cli.nodes.doctor import examine
from dog_model.errors import InputError
from dog_ros.client import Client
from dog_ros.process import Process
from dog_sim_bridge.nodes.hardware_driver import HardwareDriver
from ros_robot import line, mocked


def arm(robot):
    assert robot.call(SetBool, "arm", data=True).success
    robot.wait_for_mode("idle")


def test_it_starts_disarmed_rises_from_lying_and_sits_down_again():
    with mocked(lying=True) as robot:
        commands = robot.record(Float64MultiArray, "hw/commands")
        assert "call arm" in robot.outcome(robot.follow(line(0.2))).result.error_msg
        robot.run(0.2)
        assert not commands and robot.plant.truth().position[2] < 0.08
        arm(robot)
        robot.run(0.3)
        states = robot.record(msg.RobotState, "robot_state")
        robot.wait(lambda: len(states) >= 20, "states")
        truth, state = robot.plant.truth(), robot.nodes["hardware_driver"].state
        assert state.position == pytest.approx(truth.position, abs=0.005)
        assert state.position[2] == pytest.approx(robot.node.robot.standing_height, abs=0.01)
        load = sum(sum(each.foot_forces) for each in states) / len(states)
        assert load == pytest.approx(robot.node.robot.weight, rel=0.3)
        assert "call sit" in robot.call(SetBool, "arm", data=False).message
        robot.call(Trigger, "sit")
        robot.wait_for_mode("seated")
        assert robot.call(SetBool, "arm", data=False).success


@pytest.mark.parametrize(
    ("command_type", "pose_source", "contact_source"),
    [
        ("position_controller", "mocap", "none"),
        ("trajectory", "odometry", "bool"),
        ("joint_state", "legs", "force"),
    ],
)
def test_it_follows_a_path_through_every_kind_of_link(command_type, pose_source, contact_source):
    links = {"command_type": command_type, "pose_source": pose_source}
    with mocked(**links, contact_source=contact_source) as robot:
        arm(robot)
        assert robot.outcome(robot.follow(line(0.3))).result.error_msg == ""
        assert robot.pose[:2] == pytest.approx((0.3, 0), abs=0.04)


@pytest.mark.parametrize(
    ("fault", "on", "off", "reason"),
    [("loss", 1.0, 0.0, "stale"), ("pose_lost", True, False, "pose is stale")],
)
def test_a_dead_link_stops_it_until_released(fault, on, off, reason):
    with mocked() as robot:
        arm(robot)
        goal = robot.follow(line(10))
        robot.wait(lambda: robot.pose.x > 0.1, "a walk")
        robot.set_parameters("mock_robot", {f"faults.{fault}": on})
        assert reason in robot.outcome(goal).result.error_msg
        robot.run(0.2)
        assert not robot.estop(False).success
        robot.set_parameters("mock_robot", {f"faults.{fault}": off})
        robot.run(0.3)
        assert robot.mode == "stopped" and robot.estop(False).success
        robot.assert_stands()


def test_it_keeps_pace_with_a_slow_robot():
    with mocked() as robot:
        arm(robot)
        robot.follow(line(10))
        robot.wait(lambda: robot.pose.x > 0.05, "a walk")
        robot.set_parameters("mock_robot", {"faults.real_time_factor": 0.2})
        robot.run(0.6)
        states = robot.record(msg.RobotState, "robot_state")
        robot.run(0.2)
        assert robot.mode == "path" and len(states) == pytest.approx(20, abs=3)


def test_a_stall_of_its_own_process_does_not_stop_a_standing_robot():
    with mocked() as robot:
        arm(robot)
        robot.run(0.2)
        time.sleep(0.7)
        robot.run(0.2)
        assert robot.mode == "idle"


def test_the_driver_braces_the_robot_as_it_shuts_down():
    with mocked() as robot:
        arm(robot)
        robot.follow(line(10))
        robot.wait(lambda: robot.pose.x > 0.1, "a walk")
    gate = robot.nodes["hardware_driver"].gate
    assert gate.reason == "the driver is shutting down" and not gate.gliding


@pytest.fixture
def example_plant(tmp_path, monkeypatch):
    """The example of docs/hardware.md, installed over a stand-in for the vendor's SDK."""
    page = (Path(__file__).parents[3] / "docs" / "hardware.md").read_text(encoding="utf-8")
    (tmp_path / "acme_dog.py").write_text(re.search(r"```py\n(.*?)```", page, re.DOTALL)[1])
    entry = re.search(r'\[project.entry-points."(.*)"\]\n(\w+) = "(.*)"', page)
    (info := tmp_path / "acme_dog-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: acme-dog\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[{}]\n{} = {}\n".format(*entry.groups()))
    monkeypatch.syspath_prepend(tmp_path)
    import acme_sdk

    return acme_sdk


def test_a_vendors_plant_stands_up_and_a_failing_one_is_stopped(example_plant, monkeypatch):
    values = {"hardware_driver": {"plant": "acme", "state_timeout": 0.5}}
    assert all(check.ok for check in examine(values, "", 0.5))
    with Process() as process:
        with pytest.raises(InputError, match="installed: acme"):
            process.add(HardwareDriver, {"plant": "acne"}, "other")
        driver = process.add(HardwareDriver, {**values["hardware_driver"], "gate.rise_time": 0.3})
        client = Client(process)
        client.wait(lambda: driver.state, "a state")
        monkeypatch.setattr(example_plant.Dog, "battery_flat", True)
        assert "battery is flat" in client.call(SetBool, "arm", data=True).message
        assert driver.gate.phase.value == "disarmed"
        monkeypatch.setattr(example_plant.Dog, "battery_flat", False)
        assert client.call(SetBool, "arm", data=True).success and example_plant.Dog.enabled
        client.wait(lambda: driver.gate.phase.value == "ready", "the robot to stand")
        assert math.dist(driver.state.joints, driver.robot.standing_joints) < 0.05
        monkeypatch.setattr(example_plant.Dog, "latest", lambda _: 1 / 0)
        client.wait(lambda: "division by zero" in driver.gate.reason, "a stop")
        client.wait(lambda: not example_plant.Dog.enabled, "it to go safe")


@pytest.mark.parametrize("hooks", [True, False])
def test_on_exit_a_plant_goes_safe_if_it_has_that_hook(example_plant, monkeypatch, hooks):
    import acme_dog

    if not hooks:
        monkeypatch.delattr(acme_dog.AcmePlant, "go_safe")
    with Process() as process:
        driver = process.add(HardwareDriver, {"plant": "acme", "state_timeout": 0.5})
        process.spin_until(lambda: driver.state, 20.0)
        driver.gate.arm()
    assert example_plant.Dog.enabled != hooks


def test_the_robot_may_publish_under_the_usual_names():
    topics = {"joint_states": "joint_states", "imu": "imu/data", "odometry": "odom"}
    with mocked(topics=topics, pose_source="odometry") as robot:
        assert [robot.node.count_publishers(f"/{topic}") for topic in topics.values()] == [1] * 3
        arm(robot)
        assert robot.outcome(robot.follow(line(0.3))).result.error_msg == ""
        assert robot.pose == pytest.approx((0.3, 0, 0), abs=0.06)
        robot.set_parameters("mock_robot", {"faults.loss": 1.0})
        robot.wait_for_mode("stopped")


def test_the_gaits_commands_cannot_be_wired_past_the_gate():
    with Process() as process, pytest.raises(InputError, match="bypass"):
        process.add(HardwareDriver, {"actuator": "littledog", "topics.commands": "/joint_commands"})


def test_with_its_feet_swapped_it_learns_and_keeps_nothing():
    with mocked() as robot:
        robot.set_parameters("mock_robot", {"faults.swapped_feet": True})
        arm(robot)
        result = robot.outcome(robot.send(Adapt, "adapt", duration=5.0)).result
        assert "swapped" in result.error_msg
        robot.wait(lambda: robot.nodes["trot_gait"].gait.correction == (0, 0), "it to unlearn")
    assert not list(Path(os.environ["ROS_HOME"]).rglob("*.npz"))
