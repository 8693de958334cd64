import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.errors import InputError
from dog_model.state import FALL_TILT
from dog_stack.setup.stress import worst_tilt
from omni_gait.kit import Kit
from robots import A1, a1, littledog, with_servos

ROBOTS = {"littledog": littledog(), "busdog": littledog().with_actuator("sts3215"), "a1": a1()}


@given(velocity=st.floats(0.4, 200))
def test_the_follower_never_asks_for_more_than_the_legs_give(tmp_path_factory, velocity):
    kit = Kit.of(with_servos(tmp_path_factory.getbasetemp(), A1, velocity=velocity))
    assert kit.cruising_speed < kit.envelope.nimble.forward < velocity * kit.robot.leg_length


def test_a_speed_that_is_capped_says_so():
    assert not Kit.of(littledog(), values={"path_follower": {"speed": 0.2}}).speed_notice
    fast = Kit.of(littledog(), values={"path_follower": {"speed": 2.0}})
    assert f"2 m/s is capped at the gait's {fast.cruising_speed:.2f}" in fast.speed_notice


@pytest.mark.parametrize(
    ("name", "value"), [("spread", -0.1), ("period", 1.5), ("rise", -0.3), ("gyro_step_gain", 0.3)]
)
def test_values_that_would_fell_the_robot_are_refused(name, value):
    with pytest.raises(InputError, match=f"trot_gait.{name}: .* is safe from"):
        Kit.of(littledog(), values={"trot_gait": {name: value}})


@pytest.mark.parametrize("robot", ROBOTS)
def test_no_setting_fells_the_robot_at_either_end_of_its_safe_range(robot):
    kit, fell = Kit.of(ROBOTS[robot]), []
    for group, name, *ends in kit.knobs:
        for end in ends if group.section != "path_follower" else ():
            changed = kit.changed({group.section: {name: end}})
            if worst_tilt(changed, changed.proportional_policy(), "mujoco", 1004, 2.0) == FALL_TILT:
                fell.append((name, end))
    assert not fell
