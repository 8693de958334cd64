from dataclasses import replace

import pytest

from dog_model.errors import RobotError
from dog_model.robot import load_robot
from dog_model.state import BodyVelocity
from dog_sim_bridge.driver_settings import JointSettings
from dog_sim_bridge.hardware.buses.link import miswiring
from dog_sim_bridge.hardware.buses.survey import BUSES
from dog_sim_bridge.hardware.wiring import JointMap
from lockstep import lockstep


@pytest.fixture(params=BUSES)
def walking(request):
    with lockstep(request.param) as rig:
        rig.stand_up()
        rig.controller.drive(BodyVelocity(x=0.15))
        rig.run(0.7)
        yield rig


def test_it_walks_on_a_poor_bus_holds_on_a_stop_and_goes_limp_when_disarmed(walking):
    walking.inject(loss=0.05, damage=0.05)
    walking.run(2.0)
    assert not walking.stopped and walking.truth.position[0] > 0.2
    assert "replies are lost" in walking.link.warnings()[0]
    walking.gate.stop("estop")
    walking.run(0.5)
    assert not (walking.limp or walking.truth.fallen)
    walking.gate.disarm()
    walking.run(0.2)
    assert walking.limp


@pytest.mark.parametrize(
    ("fault", "cause", "limp"),
    [
        ({"loss": 1.0}, "no servo answers", False),
        ({"unplugged": True}, "adapter", False),
        ({"power_cut": True}, "lost power", True),
        ({"absent_joint": 2}, "no answer from servo 12 (fl_knee)", True),
        ({"hot_joint": 2}, "servo 12 (fl_knee) is at", True),
        ({"flat_battery": True}, "battery", True),
    ],
)
def test_a_fault_is_named_and_nothing_comes_on_by_itself_afterwards(walking, fault, cause, limp):
    walking.inject(**fault)
    walking.run(0.8)
    assert cause in walking.gate.reason
    walking.inject()
    walking.run(0.7)
    assert walking.stopped and walking.limp == limp and not walking.link.fault


def test_a_servos_own_alarm_is_passed_on_and_exit_turns_the_torque_off(walking):
    servo = walking.servos.bus.servos[4]
    servo.error = servo.protocol.overload
    walking.run(0.1)
    assert "servo 4 " in walking.link.objection and not walking.stopped
    walking.link.close()
    assert walking.limp


def test_without_an_imu_it_is_still_armed_where_it_lies():
    with lockstep("feetech", items=["**.sensors=none"]) as rig:
        rig.run(1.0)
        rig.gate.arm()
        rig.run(0.02)
        assert [d.goal for d in rig.servos.drives] == pytest.approx(rig.truth.joints, abs=0.15)


def test_write_only_servos_are_armed_again_from_their_last_command():
    with lockstep("pwm") as rig:
        rig.stand_up()
        rig.gate.stop("estop")
        rig.gate.disarm()
        rig.run(0.3)
        held = [drive.goal for drive in rig.servos.drives]
        rig.gate.step(replace(rig.state, joints=[0.5] * 12))
        rig.gate.release()
        rig.gate.arm()
        rig.run(0.01)
        assert [drive.goal for drive in rig.servos.drives] == pytest.approx(held, abs=0.01)


@pytest.mark.parametrize(("offsets", "cause"), [([], "calibrate"), ([3.0] * 12, "servo_1 would")])
def test_it_wont_arm_on_wiring_that_is_unknown_or_out_of_reach(offsets, cause):
    robot = load_robot()
    assert cause in miswiring(robot, JointMap(robot, JointSettings(offsets=offsets), "feetech"))


@pytest.mark.parametrize(
    ("unit", "setting"), [((1, 1 / 9.81), "accelerometer_unit"), ((57.3, 1), "gyro_unit")]
)
@pytest.mark.parametrize("name", ["feetech", "pwm"])
def test_an_imu_in_the_wrong_unit_is_named_and_nothing_moves(name, unit, setting):
    with lockstep(name) as rig:
        put = rig.senses.imu.put

        def in_other_units(value, *when):
            put([[size * x for x in part] for size, part in zip(unit, value, strict=True)], *when)

        rig.senses.imu.put = in_other_units
        with pytest.raises(RobotError, match=setting):
            rig.stand_up()
        rig.run(0.1)
        assert rig.limp
