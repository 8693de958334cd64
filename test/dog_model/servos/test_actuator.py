import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.description.jacobian import leg_jacobian
from dog_model.description.kinematics import leg_fk
from dog_model.errors import InputError
from dog_model.robot import LITTLEDOG, load_robot
from dog_model.servos.actuator import ServoFit
from dog_model.servos.leg_dynamics import leg_dynamics
from dog_model.servos.notices import require_named_actuator, servo_notices
from dog_model.servos.stage import Compensation, ServoStage
from dog_model.shared_settings import actuator_values, robot_of
from dog_model.state import GRAVITY, TICK
from robots import A1, a1, edited, littledog, pitch_first_dog, with_servos

postures = st.tuples(*[st.floats(-0.4, 0.4)] * 12)


def heavier(root):
    root.find("link/inertial/mass").set("value", "2.0")


def test_only_littledog_gets_the_ideal_servo_unasked(tmp_path):
    assert littledog().actuator.ideal and load_robot(LITTLEDOG).actuator.ideal
    hobby = load_robot(edited(tmp_path, heavier))
    assert (hobby.actuator.name, a1().actuator.name) == ("sts3215", "unitree")
    assert hobby.actuator.stiffness == pytest.approx(17.8 * hobby.mass / littledog().mass, rel=1e-3)
    assert "simulated on sts3215 servos" in servo_notices(hobby)[0]
    assert load_robot(A1, "LittleDog").actuator.ideal


def test_hardware_needs_its_servos_named():
    with pytest.raises(InputError, match="needs its servos named"):
        require_named_actuator(a1())
    require_named_actuator(named := load_robot(A1, "unitree"))
    assert named.actuator.stiffness == 35 and not servo_notices(named)


def test_a_placeholder_velocity_is_pointed_out(tmp_path):
    assert (
        "0.5 rad/s, which looks like" in servo_notices(with_servos(tmp_path, A1, velocity=0.5))[-1]
    )


@pytest.mark.parametrize(
    ("actuator", "figures", "message"),
    [
        ("dynamixel", {}, "no actuator is named 'dynamixel'; choose littledog, unitree"),
        ("unitree", {"stiffness": -1.0}, "actuator.stiffness: .* greater than"),
        ("unitree", {"latency": 20.0}, "actuator.latency: .* less than"),
        ("unitree", {"stifness": 20.0}, "did you mean stiffness"),
        ("littledog", {"stiffness": 20.0}, "is ideal, and has none"),
        (
            "pwm",
            {"stall": 0.3},
            "too weak to stand on pwm servos: .*knee needs 0.358 N m, and lacks 0.058",
        ),
    ],
)
def test_impossible_servos_are_refused(actuator, figures, message):
    with pytest.raises(InputError, match=message):
        load_robot(None, actuator, figures)


def test_a_chosen_actuator_survives_a_parameter_file():
    values = actuator_values(a1().actuator)
    values["/**"]["robot"] = str(A1)
    assert ServoFit.of(robot_of(values).actuator) == ServoFit.of(a1().actuator)


def test_a_fit_of_other_servos_is_refused():
    with pytest.raises(InputError, match="made for another actuator"):
        littledog().fitted(ServoFit.of(load_robot(None, "sts3215").actuator))


@given(st.sampled_from([littledog, a1, lambda: pitch_first_dog(0.01)]), postures)
def test_the_jacobian_is_the_slope_of_the_kinematics(make, away):
    robot = make()
    for leg, joints in zip(
        robot.legs, np.add(robot.standing_joints, away).reshape(4, 3), strict=True
    ):
        slopes = [
            np.subtract(leg_fk(leg, joints + d), leg_fk(leg, joints - d)) for d in 1e-6 * np.eye(3)
        ]
        assert np.allclose(leg_jacobian(leg, joints), np.divide(slopes, 2e-6), atol=1e-5)


@given(postures)
def test_the_legs_gravity_is_the_slope_of_their_energy(away):
    robot, joints = a1(), np.add(a1().standing_joints, away)
    rises = [
        robot.center_of_mass(joints + d) - robot.center_of_mass(joints - d)
        for d in 1e-6 * np.eye(12)
    ]
    expected = robot.mass * GRAVITY * np.array(rises)[:, 2] / 2e-6
    assert leg_dynamics(robot, joints).gravity == pytest.approx(expected, abs=1e-6)


@given(st.floats(1.0, 3.0), st.floats(0.0, 0.8))
def test_the_stage_inverts_the_servo(frequency, load):
    robot = load_robot(None, "sts3215", {"dry_friction": 0.0, "backlash": 0.0})
    servo, stage = robot.actuator, ServoStage(robot, [0.0] * 12)
    stage.configure(servo, Compensation(leg_inertia=0.0))
    wanted = 0.1 * (1 - np.cos(2 * np.pi * frequency * TICK * np.arange(1, 101)))
    angle, speed, angles = 0.0, 0.0, []
    for target in wanted:
        command = stage.step([target] * 12, [load] * 12)[2]
        for _ in range(20):
            torque = servo.stiffness * (command - angle) - servo.damping * speed - load
            speed += torque / servo.armature * TICK / 20
            angle += speed * TICK / 20
        angles.append(angle)
    # Each command holds for a tick, so the joint is half a tick behind.
    assert np.abs(angles[1:] - (wanted[1:] + wanted[:-1]) / 2).max() < 0.003
