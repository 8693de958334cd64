"""Through the makers' SDKs, on a pseudo-terminal."""

import math
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dog_model.errors import InputError
from dog_model.state import TICK
from dog_sim_bridge.hardware.buses.cycle import BusCycle
from dog_sim_bridge.hardware.buses.survey import BUSES, survey
from dog_sim_bridge.hardware.link_settings import BusSettings
from dog_sim_bridge.mocks import packets
from dog_sim_bridge.mocks.servo_bus import MockBus
from lockstep import open_bus

IDS = range(1, 13)
LABELS = {servo: f"servo {servo}" for servo in IDS}
COUNT = math.tau / 4096


@pytest.fixture(params=BUSES)
def kind(request):
    return request.param


@pytest.fixture
def mock(kind, tmp_path):
    with closing(MockBus(kind, IDS, 1_000_000, tmp_path / "bus")) as mock:
        yield mock


def failures(bus):
    with closing(bus):
        return " ".join(check.finding for check in survey(bus, LABELS) if not check.ok)


def test_the_mock_speaks_as_the_manuals_examples_do():
    ping = packets.Dynamixel.take(bytearray.fromhex("00 FF FF FD 00 01 03 00 01 19 4E"))
    assert ping == (1, packets.PING, b"")
    position = packets.Dynamixel.reply(1, 0, bytes.fromhex("A6 00 00 00"))
    assert position == bytes.fromhex("FF FF FD 00 01 08 00 55 00 A6 00 00 00 8C C0")
    read = packets.Feetech.take(bytearray.fromhex("FF FF 01 04 02 38 02 BE"))
    assert read == (1, packets.READ, b"\x38\x02")


def test_a_tick_is_one_write_and_one_read(mock, kind):
    angles = [(servo - 6.5) / 2 for servo in IDS]
    for servo, angle in zip(mock.servos.values(), angles, strict=True):
        servo.turn_to(-angle)
    with closing(open_bus(mock, kind)) as bus:
        cycle = BusCycle(bus, LABELS, 0.08)
        cycle.step(None, 0.0)
        assert mock.heard == {packets.SYNC_READ: 1}
        cycle.step(angles, TICK)
        mock.heard.clear()
        sample = cycle.step(angles, 2 * TICK)
    assert mock.heard == {packets.SYNC_WRITE: 1, packets.SYNC_READ: 1}
    assert [servo.goal for servo in mock.servos.values()] == pytest.approx(angles, abs=COUNT)
    assert sample.angles == pytest.approx([-angle for angle in angles], abs=COUNT)
    assert sample.statuses[0][1:] == (7.4, 35, "")


def test_lost_and_damaged_packets_give_no_fault_and_no_wrong_angle(mock, kind):
    with closing(open_bus(mock, kind)) as bus:
        cycle = BusCycle(bus, LABELS, 0.08)
        cycle.step(None, 0.0)
        mock.loss, mock.damage = 0.05, 0.1
        for tick in range(1, 300):
            for servo in mock.servos.values():
                servo.turn_to(angle := math.sin(tick * TICK))
            sample = cycle.step([0.0] * 12, tick * TICK)
            assert not cycle.fault
            assert not sample or sample.angles == pytest.approx([angle] * 12, abs=0.05)
        assert cycle.loss > 0.1 and all(servo["torque"] for servo in mock.servos.values())
        cycle.release()
    assert not any(servo["torque"] for servo in mock.servos.values())


def test_a_missing_or_taken_port_is_named(mock, kind, tmp_path):
    with pytest.raises(InputError, match=r"bus.port: .*nothing does not exist"):
        BUSES[kind](BusSettings(port=str(tmp_path / "nothing")))
    (text := tmp_path / "text").touch()
    with pytest.raises(InputError, match="can't be used as a serial port"):
        BUSES[kind](BusSettings(port=str(text)))
    with closing(open_bus(mock, kind)), pytest.raises(InputError, match="is in use"):
        open_bus(mock, kind)


def test_a_wrong_baud_rate_is_named_with_the_right_one(mock, kind):
    assert "but one does at 1000000" in failures(open_bus(mock, kind, baud_rate=115_200))
    with pytest.raises(InputError, match="not 12345"):
        open_bus(mock, kind, baud_rate=12_345)
    assert set(mock.heard) == {packets.SYNC_READ}


def test_an_absent_servo_is_named(mock, kind):
    assert not failures(open_bus(mock, kind))
    mock.servos[7].connected = False
    assert "from servo 7;" in failures(open_bus(mock, kind))


def test_a_servo_that_would_spin_is_named(mock, kind):
    mock.servos[3]["mode"] = 1
    assert "servo 3: not in position mode" in failures(open_bus(mock, kind))


def test_a_bus_that_is_too_slow_for_a_tick_is_refused(mock, kind, tmp_path):
    for servo in mock.servos.values():
        servo["return_delay"] = 250
    assert "6.0 ms is their return delay" in failures(open_bus(mock, kind))
    with closing(MockBus(kind, IDS, 115_200, tmp_path / "slow")) as slow:
        assert "000 or more" in failures(open_bus(slow, kind, baud_rate=115_200))


def test_noise_on_the_wire_is_never_taken_for_a_reply(mock, kind):
    pieces = st.sampled_from([b"\xff\xff", b"\xff\xff\xfd\0", b"\x01", b"\0", b"\x55", b"\x04"])
    with closing(open_bus(mock, kind)) as bus:

        @given(st.lists(pieces | st.binary(max_size=4), max_size=30).map(b"".join))
        def read_after(noise):
            mock._damaged = lambda _: noise
            assert bus.read_statuses([1, 2]) == {}

        read_after()


@pytest.mark.parametrize("absent", [[1], [4, 9], [7, 8, 9, 10, 11, 12]])
def test_servos_that_fall_silent_are_named_and_no_others(mock, kind, absent):
    with closing(open_bus(mock, kind)) as bus:
        cycle, times = BusCycle(bus, LABELS, 0.08), (TICK * tick for tick in range(40))
        cycle.step(None, next(times))
        for servo in absent:
            mock.servos[servo].connected = False
        while not cycle.fault:
            cycle.step(None, next(times))
    assert cycle.fault == f"no answer from {', '.join(LABELS[servo] for servo in absent)}"
