"""What is asked of a bus before anything moves: who is there, and whether a tick suffices."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from dog_model.errors import InputError
from dog_model.robot import Robot
from dog_sim_bridge.hardware.buses.bus import ServoBus
from dog_sim_bridge.hardware.buses.dynamixel import DynamixelBus
from dog_sim_bridge.hardware.buses.feetech import FeetechBus
from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.wiring import JointMap

BUSES: dict[str, type[FeetechBus | DynamixelBus]] = {
    "feetech": FeetechBus,
    "dynamixel": DynamixelBus,
}
IDS = range(253)

_BUDGET = 0.006
"""A tick's packets may take this long, s. The rest is left to the adapter and the computer."""
_DELAY_UNIT = 2e-6
"""s."""
_FACTORY_ID = 1


def servo_name(servo: int) -> str:
    return f"servo_{servo}"


def servo_ids(names: Sequence[str]) -> list[int]:
    known = {servo_name(servo): servo for servo in IDS}
    if wrong := [name for name in names if name not in known]:
        raise InputError(
            f"hardware_driver.joints.names: a bus servo is named by its id, from servo_0 to"
            f" servo_{IDS[-1]}, not {wrong[0]!r}; omnidog calibrate finds them"
        )
    return [known[name] for name in names]


def servo_labels(robot: Robot, joint_map: JointMap) -> dict[int, str]:
    """What messages call each id, in the order of `Robot.joint_names`."""
    named = zip(servo_ids(joint_map.names), robot.joint_names, strict=True)
    return {servo: f"servo {servo} ({joint})" for servo, joint in named}


def survey(bus: ServoBus, labels: Mapping[int, str]) -> Iterator[Check]:
    """Of the servos with these ids, to which it writes nothing."""
    table, port = bus.table, bus.settings.port
    models = {servo: bus.ask(table.model, servo) for servo in labels}
    if absent := [labels[servo] for servo, model in models.items() if model is None]:
        advice = "check the cables from there on, and the ids"
        some = f"no answer on {port} from {', '.join(absent)}; {advice}"
        yield Check("servos", False, some if len(absent) < len(labels) else silence(bus, labels))
        return
    if odd := [labels[s] for s, model in models.items() if not bus.knows_model(model or 0)]:
        yield Check("servos", False, f"{', '.join(odd)}: not a {bus.maker} model that is supported")
        return
    yield Check("servos", True, f"all {len(labels)} answer on {port}")
    if spinning := [labels[s] for s in labels if bus.ask(table.mode, s) != bus.position_mode]:
        advice = f"set its operating mode to {bus.position_mode} with {bus.maker}'s own tool"
        yield Check("mode", False, f"{', '.join(spinning)}: not in position mode; {advice}")
    yield _check_budget(bus, list(labels))


def scan(bus: ServoBus, count: int) -> list[int]:
    """The lowest `count` ids that answer, or as many as there are."""
    found: list[int] = []
    for servo in IDS:
        if len(found) < count and bus.ask(bus.table.model, servo, attempts=2) is not None:
            found.append(servo)
    return found


def silence(bus: ServoBus, servos: Iterable[int]) -> str:
    """Why none of these answers. It tries the other baud rates."""
    given, tried = bus.settings.baud_rate, sorted({_FACTORY_ID, *list(servos)[:2]})
    finding = f"no {bus.maker} servo answers on {bus.settings.port} at {given} baud"
    try:
        for rate in [rate for rate in reversed(bus.baud_rates) if rate != given]:
            bus.open(rate)
            if any(bus.ask(bus.table.model, servo, attempts=1) is not None for servo in tried):
                return f"{finding}, but one does at {rate}; set hardware_driver.bus.baud_rate"
    finally:
        bus.open(given)
    return f"{finding}, or at any other rate; check their power, the cable and their ids"


def return_delay(bus: ServoBus, servos: Sequence[int]) -> float:
    """For which they wait, all together, before they reply, s."""
    return _DELAY_UNIT * sum(bus.ask(bus.table.return_delay, servo) or 0 for servo in servos)


def clear_return_delay(bus: ServoBus, servos: Sequence[int]) -> None:
    """For good. Their torque must be off."""
    table = bus.table
    if table.lock:
        bus.write(table.lock, dict.fromkeys(servos, 0))
    bus.write(table.return_delay, dict.fromkeys(servos, 0))
    return_delay(bus, servos)  # They are deaf while they store it; this waits for them.
    if table.lock:
        bus.write(table.lock, dict.fromkeys(servos, 1))


def _check_budget(bus: ServoBus, servos: Sequence[int]) -> Check:
    rate, count = bus.settings.baud_rate, len(servos)
    wire, delay = bus.wire_time(count, rate), return_delay(bus, servos)
    finding = (
        f"at {rate} baud a tick's packets take {1000 * (wire + delay):.1f} ms,"
        f" of the {1000 * _BUDGET:g} that they may"
    )
    if wire > _BUDGET:
        least = next(each for each in bus.baud_rates if bus.wire_time(count, each) <= _BUDGET)
        advice = f"set the servos to {least} or more with {bus.maker}'s own tool"
        return Check("baud rate", False, f"{finding}; {advice}")
    if wire + delay > _BUDGET:
        advice = f"{1000 * delay:.1f} ms is their return delay, which omnidog calibrate clears"
        return Check("baud rate", False, f"{finding}; {advice}")
    return Check("baud rate", True, finding)
