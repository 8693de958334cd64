import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.errors import RobotError
from dog_model.robot import load_robot
from dog_model.state import TICK, BodyVelocity, RobotState
from dog_sim_bridge.gate import Gate, GateSettings, GateState
from dog_sim_bridge.mocks.breakable import BreakableSimulator
from dog_sim_bridge.postures import Postures
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.plants import simulate
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

ROBOT = load_robot()
STANDING = list(ROBOT.standing_joints)
ZERO, UP = (0.0, 0.0, 0.0), (0.0, 0.0, 9.81)
STATE = RobotState(0.0, (0, 0, 0.15), ZERO, ZERO, ZERO, UP, STANDING, [True] * 4, [5.0] * 4)


def swaying(tick):
    return [q + 0.2 * math.sin(0.2 * tick) for q in STANDING]


def obedient(gate, **readings):
    """The state of a robot whose servos are where they were last sent."""
    return replace(STATE, **{"joints": gate._output.angles, **readings})


def moving_gate():
    gate = Gate(ROBOT, GateSettings(), STANDING)
    for tick in range(20):
        gate.offer(swaying(tick))
        gate.step(obedient(gate))
    return gate


def run(gate, ticks, command=None, **sensors):
    outputs = []
    for tick in range(ticks):
        if command:
            gate.offer(command(tick))
        outputs.append(gate.step(obedient(gate), **sensors))
    return outputs


@given(
    st.lists(
        st.one_of(
            st.lists(st.floats(), min_size=11, max_size=12),
            st.lists(st.floats(-5, 5), min_size=12, max_size=12),
            st.sampled_from(["stop", "release", "sit", "stand", "arm"]),
        ),
        max_size=30,
    )
)
def test_nothing_passes_the_limits_of_position_or_speed(events):
    gate, outputs = Gate(ROBOT, GateSettings(), STANDING), [STANDING]
    for event in events:
        try:
            if isinstance(event, list):
                gate.offer(event)
            else:
                getattr(gate, event)(*["test"] * (event == "stop"))
        except RobotError:
            pass
        outputs += run(gate, 3)
    lower, upper = np.transpose(ROBOT.joint_limits)
    assert ((lower <= outputs) & (outputs <= upper)).all()
    assert (abs(np.diff(outputs, axis=0)) <= np.array(ROBOT.joint_speeds) * TICK + 1e-12).all()


def test_sound_commands_pass_unchanged():
    assert run(Gate(ROBOT, GateSettings(), STANDING), 30, swaying) == list(map(swaying, range(30)))


@pytest.mark.parametrize("command", [STANDING[:11], [math.nan] * 12, [*STANDING[1:], math.inf]])
def test_a_bad_command_is_refused_whole(command):
    gate = Gate(ROBOT, GateSettings(), STANDING)
    assert run(gate, 20, lambda _: command)[-1] == STANDING
    assert gate.refused == 20


def test_a_far_command_is_approached_gently_from_rest():
    far = [q + 0.5 for q in STANDING]
    outputs = run(Gate(ROBOT, GateSettings(), STANDING), 50, lambda _: far)
    assert outputs[-1] == far
    assert abs(np.diff(outputs, axis=0)).max() < 0.4 * min(ROBOT.joint_speeds) * TICK


@pytest.mark.parametrize(
    ("state", "sensors", "reason"),
    [
        (replace(STATE, position=(0.2, 0, 0.15)), {}, "the pose jumped"),
        (replace(STATE, rpy=(0, 0, 1.0)), {}, "the pose jumped"),
        (replace(STATE, rpy=(1.2, 0, 0)), {}, "the robot fell"),
        (STATE, {"missing": "the pose is stale"}, "the pose is stale"),
        (STATE, {"elapsed": 0.09}, "joint commands ceased in mid-motion"),
    ],
)
def test_each_fault_latches_a_stop(state, sensors, reason):
    gate = moving_gate()
    gate.step(state, **sensors)
    outputs = run(gate, 60, swaying)
    assert (gate.phase, gate.reason) == (GateState.STOPPED, reason)
    assert outputs[-1] == outputs[-30]


def test_a_heading_through_pi_is_no_jump():
    gate = Gate(ROBOT, GateSettings(), STANDING)
    for yaw in (3.13, -3.13):
        gate.step(replace(STATE, rpy=(0, 0, yaw)))
    assert gate.phase is GateState.READY


def test_commands_that_cease_at_rest_are_no_fault():
    gate = moving_gate()
    run(gate, 15, lambda _: STANDING)
    assert run(gate, 50)[-1] == STANDING
    assert gate.phase is GateState.READY and gate.silent and gate.still


def test_a_release_never_resumes_a_motion_that_went_on():
    gate = moving_gate()
    gate.stop("estop")
    assert run(gate, 30, swaying)[-1] == Postures.of(ROBOT).braced
    gate.release()
    assert run(gate, 200, swaying)[-100:] == [STANDING] * 100
    run(gate, 15, lambda _: STANDING)
    assert run(gate, 10, swaying)[-1] == swaying(9)


def test_on_rough_ground_a_stop_freezes_the_legs():
    gate = moving_gate()
    gate.rough_ground = True
    gate.stop("estop")
    assert run(gate, 30, swaying) == [swaying(19)] * 30


@pytest.mark.parametrize(("landing", "last_obeyed"), [(10, 29), (1000, 88)])
def test_on_two_feet_a_stop_lets_the_others_land_but_does_not_wait_for_ever(landing, last_obeyed):
    gate, two = moving_gate(), [True, False, False, True]
    gate.rough_ground = True
    gate.step(obedient(gate, contacts=two))
    gate.stop("estop")
    for tick in range(20, 100):
        gate.offer(swaying(tick))
        sent = gate.step(obedient(gate, contacts=two if tick < 20 + landing else [True] * 4))
    assert sent == swaying(last_obeyed) and gate.phase is GateState.STOPPED


def test_after_a_blackout_it_goes_on_from_the_measured_joints():
    gate = moving_gate()
    assert run(gate, 100, missing="stale", blind=True)[-1] is None
    with pytest.raises(RobotError, match="stale"):
        gate.release()
    assert gate.step(replace(STATE, joints=swaying(8))) == pytest.approx(swaying(8), abs=0.01)


def test_a_fallen_robot_is_not_released_and_then_does_not_rise_by_itself():
    gate = moving_gate()
    gate.step(replace(STATE, rpy=(0, 1.5, 0)))
    with pytest.raises(RobotError, match="upright"):
        gate.release()
    gate.step(STATE)
    gate.release()
    assert gate.phase is GateState.SEATED


def test_disarmed_it_sends_nothing_whatever_happens():
    gate = Gate(ROBOT, GateSettings())
    with pytest.raises(RobotError, match="no state"):
        gate.arm()
    gate.stop("estop")
    with pytest.raises(RobotError, match="release estop"):
        gate.arm()
    gate.release()
    with pytest.raises(RobotError, match="call arm"):
        gate.stand()
    assert run(gate, 20, swaying) == [None] * 20


@pytest.mark.parametrize("rough_ground", [False, True])
def test_arming_in_mid_stride_does_not_lie_down_first(rough_ground):
    feet = [(x + 0.05, 1.6 * y, z + 0.04 * (x * y > 0)) for x, y, z in ROBOT.stance]
    gate, joints = Gate(ROBOT, GateSettings()), ROBOT.inverse(feet)[0]
    gate.rough_ground = rough_ground
    gate.step(replace(STATE, joints=joints))
    gate.arm()
    assert run(gate, 85)[-1] == (joints if rough_ground else STANDING)
    assert gate.phase is GateState.READY


def test_it_neither_sits_nor_lets_go_while_walking():
    gate = moving_gate()
    for request in (gate.sit, gate.disarm):
        with pytest.raises(RobotError):
            request()


@pytest.mark.parametrize(
    ("length", "width", "height"), [(1.3, 1.3, 0.4), (1.9, 1.0, 0.1), (1, 1, 1)]
)
def test_arming_rises_smoothly_from_wherever_it_lies_and_sits_again(length, width, height):
    lying = ROBOT.inverse([(length * x, width * y, height * z) for x, y, z in ROBOT.stance])[0]
    plant, gate = Simulator(ROBOT, "pybullet", 1001, joints=lying), Gate(ROBOT, GateSettings())
    gate.step(plant.read())
    outputs, tilts = [plant.read().joints], []
    for request, phase in ((gate.arm, GateState.READY), (gate.sit, GateState.SEATED)):
        request()
        for _ in range(260):
            outputs.append(gate.step(plant.read()))
            plant.write(outputs[-1])
            tilts.append(max(map(abs, plant.truth().rpy[:2])))
        assert gate.phase is phase
        standing = abs(plant.truth().position[2] - ROBOT.standing_height) < 0.01
        assert standing == (phase is GateState.READY)
    assert max(tilts) < 0.3 and abs(np.diff(outputs, axis=0)).max() < 0.06
    plant.close()


@pytest.mark.parametrize("direction", range(8))
def test_a_stop_at_top_speed_leaves_it_on_its_feet(direction):
    kit, plant = Kit.of(ROBOT), simulate(ROBOT, "pybullet", 1001 + direction)
    controller, angle = Controller.of(kit, choose_policy(kit)), direction * math.tau / 8
    controller.drive(BodyVelocity(9 * math.cos(angle), 9 * math.sin(angle)))
    for tick in range(150):
        if tick == 70 + 3 * direction:
            plant.gate.stop("estop")
        plant.write(controller.targets(plant.read()))
        assert not plant.truth().fallen
    plant.close()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"joints": np.degrees(STANDING).tolist()}, "give radians"),
        ({"acceleration": (0.0, 0.0, -9.81)}, "by its IMU, the robot lies"),
        ({"acceleration": ZERO}, "nothing would tell of a fall"),
    ],
)
def test_it_is_not_armed_on_readings_that_cannot_be_trusted(change, cause):
    gate = Gate(ROBOT, GateSettings())
    gate.step(state := replace(STATE, **change))
    with pytest.raises(RobotError, match=cause):
        gate.arm()
    assert gate.step(state) is None


def test_the_imu_tells_of_a_fall_that_a_level_pose_hides():
    gate, rate = moving_gate(), 5.0
    for tick in range(1, 25):
        roll = rate * tick * TICK
        assert (gate.phase is GateState.STOPPED) == (roll > 1.07) or 0.95 < roll < 1.12
        gravity = (0.0, 9.81 * math.sin(roll), 9.81 * math.cos(roll))
        gate.offer(swaying(20 + tick))
        gate.step(obedient(gate, gyro=(rate, 0.0, 0.0), acceleration=gravity))
    assert gate.reason == "the robot fell"


@pytest.mark.parametrize(
    ("feels_ground", "force", "stops"),
    [(True, 0.0, True), (False, 0.0, False), (True, math.nan, False)],
)
def test_it_stops_stepping_in_the_air_if_the_feet_can_tell(feels_ground, force, stops):
    gate = moving_gate()
    gate.feels_ground = feels_ground
    for tick in range(20, 55):
        gate.offer(swaying(tick))
        gate.step(obedient(gate, contacts=[False] * 4, foot_forces=[force] * 4))
    assert ("lifted" in gate.reason) == stops


def test_a_sample_in_flight_that_a_dead_link_repeats_is_not_taken_for_a_lift():
    gate = moving_gate()
    last = obedient(gate, contacts=[False] * 4, foot_forces=[0.0] * 4)
    for tick in range(20, 80):
        gate.offer(swaying(tick))
        gate.step(last)
    gate.step(last, missing="the joint states are stale", blind=True)
    assert gate.reason == "the joint states are stale"


def test_a_stopped_robot_that_loses_power_does_not_leap_up_when_it_returns():
    plant = BreakableSimulator(ROBOT, 1001)
    gate, heights = Gate(ROBOT, GateSettings(), plant.command), []
    gate.stop("estop")
    for event in (lambda: plant.cut_power(range(12)), plant.restore_power, gate.release):
        event()
        for _ in range(100):
            plant.write(gate.step(plant.read()))
        heights.append(plant.truth().position[2])
    assert gate.phase is GateState.SEATED and max(heights) < 0.4 * ROBOT.standing_height
    gate.stand()
    for _ in range(260):
        plant.write(gate.step(plant.read()))
    assert gate.phase is GateState.READY
    assert plant.truth().position[2] == pytest.approx(ROBOT.standing_height, abs=0.01)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_gap_in_the_joint_states_is_not_blamed_on_the_servos(fresh):
    gate = moving_gate()
    state = obedient(gate)
    for tick in range(20, 70):
        gate.offer(swaying(tick))
        gate.step(replace(state, joints=list(state.joints)) if fresh else state)
    assert ("servo" in gate.reason) == fresh
