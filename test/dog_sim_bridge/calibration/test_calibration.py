import math
from contextlib import closing
from functools import partial

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from dog_model.errors import RobotError
from dog_model.robot import load_robot
from dog_sim_bridge.calibration.bus import LimpBus
from dog_sim_bridge.calibration.joints import by_eye, by_hand
from dog_sim_bridge.calibration.sensors import find_feet, find_imu
from dog_sim_bridge.calibration.wording import joint_words
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.mocks.servo_bus import MockBus
from lockstep import open_bus
from person import Person
from robots import a1, disguise, edited, littledog


@pytest.fixture(params=["littledog", "a1", "disguised"])
def robot(request, tmp_path):
    if request.param == "disguised":
        return load_robot(edited(tmp_path, partial(disguise, seed=3)))
    return {"littledog": littledog, "a1": a1}[request.param]()


def test_the_words_say_what_the_legs_do(robot):
    def bearing(line):
        degrees = round(math.degrees(math.atan2(-line[0], -line[2])))
        way = "backward" if degrees > 0 else "forward"
        named = {0: "straight down", 90: f"straight {way}"}
        return named.get(abs(degrees), f"{abs(degrees)}° {way} of straight down")

    words, standing = joint_words(robot), np.array(robot.standing_joints)
    posed = [joint.reference for joint in words]
    axes, feet = [frame[:3, 3] for frame in robot.link_frames(posed)[1:]], robot.feet(posed)
    for index, joint in enumerate(words):
        leg, hip = index // 3, np.array(robot.hips[index // 3])
        turned = standing + 0.1 * joint.direction * np.eye(12)[index]
        before, after = (robot.feet(joints)[leg] - hip for joints in (standing, turned))
        if joint.part == "side":
            assert (after[1] - before[1]) * hip[1] > 0 and feet[leg][1] == pytest.approx(hip[1])
        elif joint.part == "thigh":
            assert after[0] < before[0] and bearing(axes[index + 1] - axes[index]) in joint.place
        else:
            assert np.linalg.norm(after) < np.linalg.norm(before)
            assert bearing(feet[leg] - axes[index]) in joint.place


def test_write_only_servos_are_found_by_eye(robot):
    person = Person(robot, 1)
    person.assert_found(*by_eye(robot, person, person, [0.0] * 12), within=math.radians(0.6))
    assert person.joints == pytest.approx(robot.standing_joints, abs=0.02)


@pytest.mark.parametrize("kind", BUSES)
def test_a_bus_is_found_by_hand_made_limp_and_rid_of_its_delay(kind, tmp_path):
    ids = [*range(1, 7), *range(11, 17)]
    with closing(MockBus(kind, ids, 1_000_000, tmp_path / "bus")) as mock:
        servos = mock.servos.values()
        for servo in servos:
            servo["return_delay"], servo["torque"] = 250, 1
        turn = lambda angles: [s.turn_to(a) for s, a in zip(servos, angles, strict=True)]  # noqa: E731
        person = Person(littledog(), 2, [f"servo_{n}" for n in ids], turn)
        with closing(open_bus(mock, kind)) as bus:
            person.assert_found(*by_hand(littledog(), LimpBus(bus, person), person), within=0.002)
        assert not any(servo["return_delay"] or servo["torque"] for servo in servos)


def test_a_turn_of_two_joints_is_not_taken():
    person = Person(littledog(), 3)

    def clumsy(text):
        person.joints = person.joints + 0.3
        return "n" if "Both" in text else ""

    with pytest.raises(RobotError, match="given up"):
        by_hand(littledog(), person, clumsy)


@pytest.mark.parametrize(
    ("rpy", "within"),
    [
        ((0, 0, 0), 1e-3),
        ((math.pi, 0, math.pi / 2), 1e-3),
        ((0, math.pi / 2, 0), 1e-3),
        ((0.4, -0.3, 2.3), 0.08),
    ],
)
def test_the_imus_mounting_and_units_are_found(rpy, within):
    person = Person(littledog(), 4)
    person.mounting = Rotation.from_euler("xyz", rpy)
    if any(rpy):
        person.gyro_unit, person.accelerometer_unit = math.pi / 180, 9.81
    found = find_imu(person, person)
    assert (
        Rotation.from_euler("xyz", found["imu_rpy"]) * person.mounting.inv()
    ).magnitude() < within
    units = ("deg/s", "g") if any(rpy) else ("rad/s", "m/s2")
    assert (found["gyro_unit"], found["accelerometer_unit"]) == units


@pytest.mark.parametrize(
    ("unit", "value", "cause"),
    [("gyro_unit", -1.0, "axes must be"), ("accelerometer_unit", 0.01, "gravity neither")],
)
def test_an_imu_that_makes_no_sense_is_refused(unit, value, cause):
    setattr(person := Person(littledog(), 5), unit, value)
    with pytest.raises(RobotError, match=cause):
        find_imu(person, person)


def test_the_feet_are_zeroed_and_weighed():
    person, zeros = Person(robot := littledog(), 6), [10.0, 20.0, 30.0, 40.0]
    person.foot_forces = iter([zeros, np.add(zeros, robot.weight)]).__next__
    assert find_feet(robot, person, person) == {"force_zeros": zeros, "force_scale": 0.25}
