import math
from contextlib import closing

import pytest
from geometry_msgs.msg import WrenchStamped

from dog_cli.bench.nodes.children import Child
from dog_cli.nodes import doctor
from dog_model.robot import load_robot
from dog_model.state import GRAVITY
from dog_ros.client import Client
from dog_ros.messages import set_xyz
from dog_ros.process import Process
from dog_sim_bridge.hardware import checks
from dog_sim_bridge.hardware.mock import WIRING
from dog_sim_bridge.postures import Postures

PATIENT = {"state_timeout": 1.0, "pose_timeout": 1.0}


def faults(values):
    found = doctor.examine(
        values | {"hardware_driver": PATIENT | values.get("hardware_driver", {})}, "rex", 0.5
    )
    # Rates and delays depend on how busy this machine is.
    return {c.subject: c.finding for c in found if not c.ok and " ms" not in c.finding}


def test_it_passes_sound_wiring_and_says_what_to_fix_in_any_other(monkeypatch):
    joints, sensors = "hardware_driver.joints", "hardware_driver.sensors"
    monkeypatch.setattr(doctor, "_DISCOVERY", 20.0)
    with closing(Child.node("dog_sim_bridge.nodes.mock_robot", {"seed": 1001}, "rex")):
        assert faults(WIRING) == {}
        assert "motor_0" in faults({})["joint names"]
        found = faults(
            {
                joints: WIRING[joints] | {"signs": [1.0] * 12},
                sensors: {"imu_rpy": [3.14, 0.0, 0.0], "marker_rpy": [1.57, 0.0, 0.0]},
                "hardware_driver": {"command_type": "trajectory"},
            }
        )
    assert "signs" in found["joint angles"] and "imu_rpy" in found["IMU orientation"]
    assert "marker_rpy" in found["pose"] and "force_zeros" in found["foot forces"]
    assert "Float64MultiArray, not a trajectory_msgs" in found["hw/commands"]


def test_without_a_robot_it_names_the_setting_that_opens_the_network(monkeypatch):
    monkeypatch.setattr(doctor, "_DISCOVERY", 0.1)
    assert "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET" in faults({})["robot"]


@pytest.mark.parametrize(
    ("check", "advice"),
    [
        (checks.check_rate("t", [0.0, 0.1, 0.2], 1.0), "publish at 100 Hz"),
        (checks.check_rate("t", [0.01 * n + 0.1 * (n > 50) for n in range(100)], 0.08), "link"),
        (checks.check_delay("t", [0, 0], [5, 6]), "zero"),
        (checks.check_delay("t", [1, 2], [61, 62]), "synchronise"),
        (checks.check_delay("t", [1, 2], [1.1, 2.1]), "100 ms"),
        (next(checks.check_imu((0, 0, 0), (0, 0, 1.0))), "m/s²"),
        (next(checks.check_imu((0, 0, 0), (0, GRAVITY, 0))), "[1.57, "),
    ],
)
def test_each_finding_comes_with_advice(check, advice):
    assert not check.ok and advice in check.finding


def test_feet_that_carry_nothing_are_a_fault_unless_the_robot_lies():
    robot = load_robot()
    for joints, ok in [(robot.standing_joints, False), (Postures.of(robot).seated, True)]:
        assert checks.check_forces(robot, joints, [0.0] * 4).ok == ok


def test_samples_that_are_all_dropped_are_a_fault():
    with Process() as process:
        node = process.add(doctor.Doctor, {"actuator": "littledog"})
        client, message = Client(process), WrenchStamped()
        set_xyz(message.wrench.force, [math.nan] * 3)
        client.wait(lambda: client.publish("hw/foot_fl", message) or node.heard["hw/foot_fl"], "it")
        assert "hw/foot_fl values" in {check.subject for check in node.conclude() if not check.ok}
