import math
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.path import PlanarPath
from dog_model.state import BodyPose, BodyVelocity, rotate
from dog_sim_bridge.gate import Gate, GateSettings
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.headless import carry_out
from dog_stack.setup.blind import Obstacle, ground, pass_blind, with_total_latency
from dog_stack.setup.stress import sprint
from dog_stack.setup.trials import as_if_adapted
from dog_stack.setup.tuning import write_tuned
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_policy
from robots import A1, a1, littledog

SEED = 1001
ROBOTS = {
    "littledog": littledog(),
    "busdog": littledog().with_actuator("sts3215"),
    "a1": a1().with_actuator("unitree"),
}
every_robot = pytest.mark.parametrize("robot", ROBOTS.values(), ids=ROBOTS)


def run(controller, plant, ticks):
    """The true pose at each tick: x, y, z, roll, pitch, yaw."""
    poses = []
    for _ in range(ticks):
        plant.write(controller.step(plant.read()))
        poses.append((*plant.truth().position, *plant.truth().rpy))
    return np.array(poses)


@every_robot
def test_each_request_holds_until_it_is_done_or_the_next(robot):
    controller = Controller(robot)
    assert not controller.busy
    controller.drive(BodyVelocity(x=0.2))
    with closing(Simulator(robot, "mujoco", SEED)) as plant:
        assert run(controller, plant, 300)[-1, :2] == pytest.approx((0.6, 0), abs=0.06)
        assert controller.busy
        controller.follow(PlanarPath.through([(0.7, 0.0), (0.7, 0.4)], [0, 0]))
        carry_out(plant, controller)
        assert controller.failure is None and not controller.busy
        assert controller.pose[:2] == pytest.approx((0.7, 0.4), abs=0.06)
        assert abs(controller.pose.yaw) < 0.1


def test_a_parameter_file_needs_no_repeating_and_arguments_win(tmp_path):
    kit = Kit.of(a1(), values={"path_follower": {"speed": 0.31}})
    write_tuned(file := tmp_path / "params.yaml", kit, "tune", robot=A1)
    controller = Controller(params=file)
    assert controller.kit.values == kit.values
    assert controller.kit.robot.actuator.stiffness == a1().actuator.stiffness
    assert Controller(A1, actuator="unitree").kit.robot.actuator.stiffness == 35
    with pytest.raises(InputError, match="choose mocap"):
        Controller(sensors="sonar")


def test_a_stop_is_the_failure_and_only_a_new_request_clears_it():
    controller = Controller()
    controller.drive(BodyVelocity(x=0.2))
    with closing(Simulator(littledog(), "mujoco", SEED)) as plant:
        run(controller, plant, 50)
        plant.write(controller.step(replace(plant.read(), position=(5.0, 0.0, 0.1))))
        poses = run(controller, plant, 150)
        assert controller.failure == "the pose jumped" and not controller.busy
        assert np.ptp(poses[-50:, 0]) < 0.002
        controller.drive(BodyVelocity(x=0.2))
        assert run(controller, plant, 200)[-1, 0] > poses[-1, 0] + 0.2 and not controller.failure


@every_robot
def test_it_carries_the_body_as_asked(robot):
    controller, low = Controller(robot), -0.05 * robot.leg_length
    with closing(Simulator(robot, "mujoco")) as plant:
        usual = run(controller, plant, 50)[-1]
        controller.hold(BodyPose(low, 0.1, -0.1, 0.15))
        moved = run(controller, plant, 150)[-1] - usual
        assert moved[2] == pytest.approx(low, rel=0.4)
        assert moved[3:] == pytest.approx((0.1, -0.1, 0.15), abs=0.05)
        controller.hold(BodyPose(0.0, 0.08, -0.1))
        controller.drive(BodyVelocity(x=0.15))
        assert run(controller, plant, 400)[-200:, 3:5].mean(0) == pytest.approx(
            (0.08, -0.1), abs=0.03
        )
        controller.hold(BodyPose(math.nan, 9.0, 9.0))
        assert run(controller, plant, 300)[-100:, 3:5].mean(0) == pytest.approx((0, 0), abs=0.03)


@every_robot
@pytest.mark.parametrize("kind", ["up", "across"])
def test_it_stays_level_on_a_slope_and_keeps_its_line(robot, kind):
    controller, slope = Controller(robot), ground(Obstacle(kind, 10), robot.leg_length, SEED)
    controller.drive(BodyVelocity(x=robot.leg_length))
    with closing(Simulator(robot, "mujoco", SEED, terrain=slope)) as plant:
        poses = run(controller, plant, 700)
    assert poses[-200:, 3:5].mean(axis=0) == pytest.approx((0, 0), abs=0.03)
    assert abs(poses[-1, 1]) < 0.05 * poses[-1, 0] and poses[-1, 0] > 6 * robot.leg_length


@every_robot
@pytest.mark.parametrize("obstacle", [Obstacle("step", 0.12), Obstacle("bumps", 0.2)])
def test_it_passes_rough_ground_blind(robot, obstacle):
    kit, speed = Kit.of(robot), 0.2 * robot.size
    assert pass_blind(kit, choose_policy(kit), obstacle, speed, "mujoco", SEED).passed


def test_latency_that_it_is_not_told_of_costs_little_speed():
    kit, actual = Kit.of(littledog()), with_total_latency(littledog(), 0.03, SEED)
    assert sprint(kit, choose_policy(kit), 0.3, "pybullet", SEED, actual) > 0.27


@pytest.mark.parametrize(("name", "wrong"), [("a1", 1.6), ("a1", 1 / 1.6), ("busdog", 1.0)])
def test_adapt_finds_the_servos_without_being_told_and_keeps_them(name, wrong, tmp_path):
    actual = with_total_latency(ROBOTS[name], 0.04, SEED)
    controller = Controller(
        ROBOTS[name].with_actuator(None, {"stiffness": wrong * actual.actuator.stiffness})
    )
    controller.adapt(20)
    with closing(Simulator(actual, "mujoco", SEED)) as plant:
        trace = carry_out(plant, controller)
    found, true = controller.policy.servo, as_if_adapted(Kit.of(actual), SEED).servo
    assert controller.failure is None and trace["t"][-1] <= 20
    assert np.abs(trace["x", "y"][:150]).max() < 0.1 * actual.leg_length  # It begins on the spot.
    assert found[:2] == pytest.approx(true[:2], rel=0.25)
    assert found.latency == pytest.approx(0.04, abs=0.0101)
    controller.policy.save(tmp_path / "policy.npz", actual)
    loaded = Policy.load(tmp_path / "policy.npz", actual, "default")
    assert loaded.servo == found and 0.04 < loaded.lag == controller.policy.lag < 0.15
    assert np.array_equal(loaded.slip, controller.policy.slip)


@pytest.mark.parametrize(("stiffness", "damping"), [(48, 0.4), (27, 0.6)])
def test_unmeasured_servos_that_are_late_and_off_their_table_keep_the_speed(stiffness, damping):
    figures = {"stiffness": stiffness, "damping": damping, "latency": 0.03}
    kit, actual = Kit.of(ROBOTS["a1"]), ROBOTS["a1"].with_actuator(None, figures)
    assert sprint(kit, choose_policy(kit), 0.8, "mujoco", 0, actual) == pytest.approx(0.8, rel=0.1)


def test_servos_of_less_than_half_their_stiffness_are_no_fault():
    actual = ROBOTS["a1"].with_actuator(None, {"stiffness": 22.0})
    controller = Controller(ROBOTS["a1"].with_actuator(None, {"stiffness": 56.0}))
    controller.adapt(6)
    with closing(Simulator(actual, "mujoco", 0)) as plant:
        run(controller, plant, 400)
    assert controller.failure is None


def test_a_lost_heading_is_regained_before_the_speed():
    controller = Controller(ROBOTS["a1"])
    controller.drive(BodyVelocity(x=1.0))
    with closing(Simulator(ROBOTS["a1"], "mujoco", SEED)) as plant:
        run(controller, plant, 150)
        speeds = []
        for tick in range(400):  # As if a stumble had turned it by 0.8 rad.
            state, turn = plant.read(), min(0.8, 0.08 * tick)
            velocity = (*rotate(*state.velocity[:2], turn), state.velocity[2])
            rpy = (*state.rpy[:2], state.rpy[2] + turn)
            plant.write(controller.step(replace(state, rpy=rpy, velocity=velocity)))
            speeds.append(controller.gait.status.velocity.x)
        assert plant.truth().rpy[2] == pytest.approx(-0.8, abs=0.1)
    assert min(speeds) < 0.5 and speeds[-1] == 1.0


@pytest.mark.parametrize("velocity", [(9, 0), (0, 9), (-9, 0), (0.7, 0)])
def test_a_stop_from_a_run_leaves_it_on_its_feet(velocity):
    kit = Kit.of(ROBOTS["a1"]).emboldened()
    controller = Controller.of(kit, as_if_adapted(kit, SEED))
    controller.drive(BodyVelocity(*velocity))
    with closing(Simulator(kit.robot, "mujoco", SEED)) as plant:
        run(controller, plant, 200)
        controller.gate.stop("estop")
        poses = run(controller, plant, 250)
    assert controller.failure == "estop" and np.abs(poses[:, 3:5]).max() < 0.6
    assert np.ptp(poses[-50:, :2], axis=0).max() < 0.02


def test_commands_that_do_not_brake_are_cut_off():
    controller = Controller(ROBOTS["a1"])
    gate = Gate(ROBOTS["a1"], GateSettings(), controller.gate.step(None))
    controller.drive(BodyVelocity(1.5))
    with closing(Simulator(ROBOTS["a1"], "mujoco", SEED)) as plant:
        braking = []
        for tick in range(260):
            if tick == 200:
                gate.stop("estop")
            gate.offer(controller.targets(plant.read()))
            plant.write(gate.step(plant.read()))
            braking.append(gate.braking)
    assert 10 < sum(braking) < 50 and not braking[-1]
