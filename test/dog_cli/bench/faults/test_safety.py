"""The trials of `omnidog bench faults`, through the hardware driver's stages and real physics."""

import pytest

from dog_cli.bench.faults.cliff import room_at_the_edge
from dog_cli.bench.faults.safety import bad_values_taken, false_alarm
from dog_cli.bench.faults.trials import STOPS, WARNINGS
from dog_model.robot import load_robot
from robots import a1

every_robot = pytest.mark.parametrize(
    "robot",
    [load_robot(), load_robot(None, "sts3215"), a1().with_actuator("unitree")],
    ids=lambda robot: robot.actuator.name,
)


@every_robot
@pytest.mark.parametrize("fault", STOPS)
def test_a_fault_stops_the_robot_within_half_a_second_and_is_named(robot, fault):
    assert STOPS[fault](robot, 1002) <= 0.5


@every_robot
@pytest.mark.parametrize("fault", WARNINGS)
def test_faulty_feet_bar_learning_before_the_shortest_adapt_ends(robot, fault):
    assert WARNINGS[fault](robot, 1002) <= 4.0


@every_robot
def test_sound_walking_raises_no_alarm(robot):
    assert false_alarm(robot, 1003, seconds=30.0) == ""


@every_robot
def test_it_stops_short_of_a_drop_though_the_guard_dies_at_the_worst_moment(robot):
    assert 0 < room_at_the_edge(robot, 1004, guard_dies=True) < robot.size


@every_robot
def test_bad_values_are_refused(robot):
    assert bad_values_taken(robot, 1005) == []
