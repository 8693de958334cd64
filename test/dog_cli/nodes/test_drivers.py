"""Each ready parameter file, over ROS: its mock, `doctor`, `calibrate`, and the driver."""

import math
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from rosgraph_msgs.msg import Clock
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import Imu, JointState
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import SetBool

from dog_cli.nodes.calibrate import add_stand, calibrate
from dog_cli.nodes.doctor import Doctor
from dog_cli.nodes.mock import add_mock
from dog_model.errors import InputError
from dog_ros.client import Client
from dog_ros.messages import set_stamp, set_xyz
from dog_ros.process import Process
from dog_sim_bridge.nodes import stand as stand_module
from dog_sim_bridge.nodes.hardware_driver import HardwareDriver
from dog_stack.configuration.catalog import gather, node_parameters
from dog_stack.configuration.parameter_file import write_robot_file
from lockstep import CONFIG
from person import Person
from robots import A1, littledog

PATIENT = [
    "hardware_driver.state_timeout=1",
    "hardware_driver.bus.reply_timeout=0.2",
    "hardware_driver.gate.rise_time=0.4",
    "mock_robot.seed=1001",
]


@contextmanager
def mocked(name):
    values = gather(CONFIG / f"{name}.yaml", PATIENT + [f"**.robot={A1}"] * (name == "go2"))
    with Process() as process:
        mock, values = add_mock(process, values, "")
        client = Client(process)
        client.wait(lambda: mock.plant.truth().time > 1.0, "the mock to settle", 60)
        yield client, mock, values


def faults(client, values):
    doctor = client.process.add(Doctor, node_parameters("hardware_driver", values))
    client.wait(lambda: all(len(heard) > 30 for heard in doctor.heard.values()), "the sensors")
    client.pause(0.3)
    checks = list(doctor.conclude())
    client.process.remove(doctor)
    # Rates and delays depend on how busy this machine is.
    return {c.subject: c.finding for c in checks if not c.ok and " ms" not in c.finding}


@pytest.mark.parametrize("name", ["go2", "feetech", "dynamixel", "pwm"])
def test_the_doctor_passes_it_and_the_driver_stands_it_up_and_leaves_it_safe(name):
    def limp():
        return all(map(math.isnan, goals[-1].position))

    with mocked(name) as (client, mock, values):
        goals = client.record(JointState, "mock/goals")
        assert faults(client, values) == {} and limp()
        driver = client.process.add(HardwareDriver, node_parameters("hardware_driver", values))
        client.wait(lambda: client.call(SetBool, "arm", data=True).success, "it to arm")
        client.wait(lambda: driver.gate.phase.value == "ready", "it to stand")
        high = 0.85 * driver.robot.standing_height
        client.wait(lambda: mock.plant.truth().position[2] > high, "the body to rise")
        client.process.remove(driver)
        client.pause(0.2)
        client.wait(lambda: limp() == (name != "pwm"), "the safe state")


def test_the_doctor_names_go2s_own_controller():
    with mocked("go2") as (client, _, values):
        client.set_parameters("mock_robot", {"faults.own_controller": True})
        assert "sport_mode" in faults(client, values)["own controller"]


def test_go2s_topics_stay_closed_under_a_profile_that_would_crash_its_dds(tmp_path, monkeypatch):
    parameters = {"link": "go2", "actuator": "unitree", "robot": str(A1)}
    (profile := tmp_path / "mine.xml").write_text("<profiles/>")
    with Process() as process:
        monkeypatch.setenv("FASTDDS_DEFAULT_PROFILES_FILE", str(profile))
        with pytest.raises(InputError, match="type_propagation = disabled"):
            process.add(HardwareDriver, parameters)
        monkeypatch.setenv("FASTDDS_DEFAULT_PROFILES_FILE", str(CONFIG / "loopback_dds.xml"))
        process.add(HardwareDriver, parameters, "sound")


def test_an_absent_servo_stops_the_start_and_the_doctor_names_it():
    with mocked("feetech") as (client, _, values):
        client.set_parameters("mock_robot", {"faults.absent_joint": 2})
        client.pause(0.1)
        assert "servo 12 (fl_knee)" in faults(client, values)["servo bus"]
        with pytest.raises(InputError, match=r"servo 12 \(fl_knee\)"):
            client.process.add(HardwareDriver, node_parameters("hardware_driver", values))


def test_write_only_servos_wont_arm_before_they_are_calibrated():
    with mocked("pwm") as (client, _, _):
        values = gather(CONFIG / "pwm.yaml", PATIENT)
        assert "calibrate" in faults(client, values)["wiring"]
        client.process.add(HardwareDriver, node_parameters("hardware_driver", values))
        client.wait(lambda: "calibrate" in client.call(SetBool, "arm", data=True).message, "it")


def test_the_doctor_accepts_a_slow_simulators_clock():
    with Process() as process:
        doctor = process.add(Doctor, {"actuator": "pwm", "sensors": "imu", "state_timeout": 1.0})
        client, clock, imu = Client(process), Clock(), Imu()
        for tick in range(30):
            set_stamp(clock.clock, 1.6e9 + 0.01 * tick)
            client.publish("/clock", clock)
            client.wait(lambda: doctor._simulated_time, "the clock")
            imu.header.stamp = clock.clock
            client.pause(0.02)
            client.publish("hw/imu", imu)
        found = {check.subject: check for check in doctor.conclude()}
    assert found["hw/imu"].ok and found["hw/imu delay"].ok


def test_calibrate_writes_the_file_of_write_only_servos(tmp_path, monkeypatch):
    monkeypatch.setattr(stand_module, "_SPEED", 100.0)
    monkeypatch.setattr(stand_module, "_MOMENT", 0.0)
    values = gather(CONFIG / "pwm.yaml")
    person = Person(littledog(), 7, values["hardware_driver.joints"]["names"])
    with Process() as process:
        client, stand = Client(process), add_stand(process, values, "")
        commands = client.record(Float64MultiArray, "forward_position_controller/commands")

        def ask(text):
            if commands or stand._sent:
                client.wait(lambda: commands and list(commands[-1].data) == stand._sent, "a move")
                person.move(commands[-1].data)
            return person(text)

        write_robot_file(file := tmp_path / "my.yaml", calibrate(stand, ask, values, "joints"), "")
    joints = gather(file)["hardware_driver.joints"]
    assert joints.pop("command_order") == person.names
    person.assert_found(**joints, within=0.01)


def test_calibrate_finds_encoders_and_an_imu_on_topics(monkeypatch):
    monkeypatch.setattr(stand_module, "_MOMENT", 0.05)
    values = {"/**": {"sensors": "encoders"}}
    person = Person(littledog(), 8)
    person.mounting, person.accelerometer_unit = Rotation.from_euler("x", math.pi), 9.81
    with Process() as process:
        client, stand = Client(process), add_stand(process, values, "")
        joints = client.node.create_publisher(JointState, "hw/joint_states", 1)
        client.node.every(
            0.01, lambda: joints.publish(JointState(name=person.names, position=person.angles()))
        )

        def send_imu():
            for sample in person.imu():
                imu = Imu()
                set_stamp(imu.header.stamp, sample.time)
                set_xyz(imu.angular_velocity, sample.gyro)
                set_xyz(imu.linear_acceleration, sample.acceleration)
                stand._on_imu(imu)  # A burst of them would overflow the topic.

        def ask(text):
            answer = person(text)
            client.pause(0.03)
            return answer

        listen = stand.imu
        monkeypatch.setattr(stand, "imu", lambda: send_imu() or listen())
        found = calibrate(stand, ask, values)
    joints, sensors = found["hardware_driver.joints"], found["hardware_driver.sensors"]
    assert joints.pop("command_order") == person.names
    person.assert_found(**joints, within=0.001)
    assert sensors == {"imu_rpy": [3.1416, 0, 0], "accelerometer_unit": "g", "gyro_unit": "rad/s"}


def test_calibrate_finds_the_zeros_of_go2s_feet_and_sends_it_nothing():
    with mocked("go2") as (client, _, values):
        stand = add_stand(client.process, values, "")
        found = calibrate(stand, lambda text: "y" if "stand, with" in text else "n", values)
        assert not any("lowcmd" in publisher.topic_name for publisher in stand.publishers)
    # It lies, with the weight of its shins on its feet.
    loads = np.subtract(found["hardware_driver.sensors"]["force_zeros"], (18, 24, 15, 21))
    assert loads.min() > -1 and loads.max() < 10


@pytest.mark.parametrize("answers", ["", "maybe\nn\n"])
def test_without_a_yes_calibrate_writes_nothing(tmp_path, answers):
    words = ["calibrate", "--params", CONFIG / "pwm.yaml", "--out", tmp_path / "my.yaml"]
    ended = subprocess.run(
        [sys.executable, "-m", "dog_cli", *words], input=answers, text=True, capture_output=True
    )
    assert ended.returncode == 1 and "no file was written" in ended.stderr
    assert not list(tmp_path.iterdir())
