import pytest

from dog_cli.bench.trot.endurance import drift, kit_on_legs
from dog_model.robot import load_robot
from dog_model.shapes import SHAPES
from dog_model.state import TICK
from dog_sim_bridge.hardware.odometry import LegOdometry

ROBOT = load_robot()


@pytest.mark.parametrize("path", ["circle-tangent", "line-spin"])
def test_it_follows_a_path_on_its_legs_alone(path):
    assert drift(kit_on_legs(ROBOT), SHAPES[path](), 1001) < 0.05


def test_a_biased_gyro_does_not_turn_a_standing_robot():
    odometry = LegOdometry(ROBOT)
    for tick in range(1000):
        position, rpy = odometry.update(
            tick * TICK, ROBOT.standing_joints, (0.01, 0.0, 0.02), (0.0, 0.0, 9.81), [5.0] * 4
        )
    assert rpy == pytest.approx((0, 0, 0), abs=0.01)
    assert position == pytest.approx((0, 0, ROBOT.standing_height), abs=0.001)


def test_it_stays_where_it_is_once_no_foot_is_loaded():
    odometry = LegOdometry(ROBOT)
    for tick in range(1000):
        feet = [(x - 0.002 * min(tick, 10), y, z) for x, y, z in ROBOT.stance]
        joints, loads = ROBOT.inverse(feet)[0], [5.0 * (tick <= 10)] * 4
        position, _ = odometry.update(tick * TICK, joints, (0, 0, 0), (0, 0, 9.81), loads)
    assert 0.02 < position[0] < 0.045
