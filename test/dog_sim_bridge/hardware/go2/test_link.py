from dataclasses import replace

import pytest
from rclpy.serialization import deserialize_message, serialize_message
from unitree_go.msg import LowCmd

from dog_model.errors import InputError, RobotError
from dog_model.state import BodyVelocity
from dog_sim_bridge.gate import GateState
from lockstep import lockstep
from robots import A1


@pytest.fixture
def go2():
    with lockstep("go2", A1) as rig:
        yield rig


@pytest.fixture
def walking(go2):
    go2.stand_up()
    go2.controller.drive(BodyVelocity(x=0.4))
    go2.run(1.0)
    return go2


def gains(rig):
    motors = deserialize_message(rig.sent[-1], LowCmd).motor_cmd[:12]
    (both,) = {(motor.kp, motor.kd) for motor in motors}
    return both


def run_own_controller(rig, seconds):
    command = serialize_message(rig.servos.own_command())
    rig.run(seconds, lambda: rig.link.on_command(command, rig.now))


def test_it_walks_on_the_actuators_gains_at_500_hz_and_feels_each_foot(walking):
    before, agreements = len(walking.sent), []

    def compare():
        pairs = zip(walking.state.contacts, walking.truth.contacts, strict=True)
        agreements.extend(felt == true for felt, true in pairs)

    walking.run(1.0, compare)
    assert len(walking.sent) - before == 500 and not walking.servos.rejected
    assert gains(walking) == (35.0, 0.5) and walking.truth.position[0] > 0.3
    assert sum(agreements) / len(agreements) > 0.85


def test_it_sends_nothing_and_wont_arm_while_the_robots_own_controller_runs(go2):
    go2.run(0.2)
    with pytest.raises(RobotError, match="still listening"):
        go2.gate.arm()
    run_own_controller(go2, 1.2)
    with pytest.raises(RobotError, match=r"own controller.*sport_mode"):
        go2.gate.arm()
    go2.gate.disarm()
    go2.link.close()
    assert not go2.sent
    go2.stand_up()


def test_nor_while_something_unheard_holds_the_legs(walking):
    walking.controller.drive(BodyVelocity())
    walking.run(1.0)
    assert "bear a load" in walking.link.objection
    walking.gate.stop("estop")
    walking.run(0.1)
    assert not walking.link.objection


def test_a_stop_braces_and_then_damps_until_it_is_armed_again(walking):
    walking.gate.stop("estop")
    assert 0.1 < walking.run(1.0, lambda: gains(walking) == (0.0, 3.0)) < 0.25
    walking.run(1.5)
    assert walking.truth.position[2] < 0.5 * walking.robot.standing_height
    assert not walking.state.toppled
    walking.gate.release()
    assert walking.gate.phase is GateState.DISARMED
    walking.stand_up()


def test_it_damps_on_disarming_and_on_exit(go2):
    go2.stand_up()
    go2.gate.sit()
    go2.run(3.0)
    assert gains(go2)[0] > 0
    go2.gate.disarm()
    assert gains(go2) == (0.0, 3.0)
    go2.stand_up()
    go2.link.close()
    assert gains(go2) == (0.0, 3.0)


def test_it_gives_way_to_a_controller_that_starts_meanwhile(walking):
    run_own_controller(walking, 0.05)
    sent = len(walking.sent)
    run_own_controller(walking, 0.5)
    assert "own controller" in walking.gate.reason and len(walking.sent) == sent
    walking.run(1.1)
    assert gains(walking) == (0.0, 3.0)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"loss": 1.0}, "stale"),
        ({"remote_stop": True}, "remote"),
        ({"hot_joint": 0}, "FL_0 is at 85 °C"),
        ({"flat_battery": True}, "battery"),
    ],
)
def test_a_fault_is_named_and_ends_in_damping(walking, fault, cause):
    walking.inject(**fault)
    walking.run(0.9)
    assert cause in walking.gate.reason and gains(walking) == (0.0, 3.0)


def test_once_it_has_been_lifted_and_put_down_it_may_be_armed_again(walking):
    walking.inject(lifted=True)
    walking.run(1.0)
    assert "lifted" in walking.gate.reason and not walking.link.warnings()
    walking.inject()
    walking.run(2.0)
    walking.stand_up()


def test_it_wont_rise_from_where_it_has_sunk_sideways(go2):
    go2.run(2.0)
    go2.gate.step(replace(go2.state, rpy=(0.6, 0.0, 0.0)))
    with pytest.raises(RobotError, match="leans by 34°"):
        go2.gate.arm()
    assert not go2.sent


def test_a_clock_that_wraps_round_is_no_fault(walking):
    time = walking.state.time
    walking.inject(clock_shift=-90.0)
    walking.run(0.5)
    assert not walking.stopped and walking.state.time == pytest.approx(time + 0.5, abs=0.03)


@pytest.mark.parametrize(
    ("urdf", "items", "cause"),
    [(None, [], "no Go2"), (A1, ["**.actuator=littledog"], "actuator is unitree")],
)
def test_another_robots_description_is_refused(urdf, items, cause):
    with pytest.raises(InputError, match=cause), lockstep("go2", urdf, items=items):
        pass
