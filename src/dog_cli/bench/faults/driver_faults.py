"""The faults that `omnidog bench drivers` strikes a walking mock with, and what must follow."""

from collections.abc import Callable
from typing import Any, NamedTuple

from dog_model.sensing.sensors import Sensors
from dog_sim_bridge.hardware.buses.survey import BUSES

KNEE = 5


class Fault(NamedTuple):
    name: str
    settings: dict[str, Any]
    """Of the mock's `faults`."""
    applies: Callable[[str, Sensors], bool]
    """To a link and its sensors."""
    seconds: float
    """The robot must stop within this time; or, with no `causes`, walk on for this long."""
    causes: tuple[str, ...] = ()
    """The stop must name one of them."""
    limp: bool = False
    """Afterwards the servos must be let go, whatever the link."""
    handled: bool = False
    """The robot is picked up or seized, so how it lies is none of the driver's doing."""


def driver_faults(link: str, sensors: Sensors, knee: str) -> list[Fault]:
    """`knee` is the name of the joint `KNEE`."""

    def every(*_: object) -> bool:
        return True

    def go2(link: str, _: Sensors) -> bool:
        return link == "go2"

    def bus(link: str, _: Sensors) -> bool:
        return link in BUSES

    def clocked(link: str, sensors: Sensors) -> bool:
        return link not in BUSES and sensors.imu

    def watched(link: str, _: Sensors) -> bool:
        return link != "topics"

    def having(sensor: str) -> Callable[[str, Sensors], bool]:
        return lambda _, sensors: getattr(sensors, sensor)

    encoders, feet, imu = having("encoders"), having("feet"), having("imu")
    poor = {"loss": 0.05, "jitter": 0.03, "damage": 0.05}
    faults = [
        Fault("5 % loss and damage, and 30 ms of jitter", poor, every, 4.0),
        Fault("a clock that jumps", {"clock_shift": -3600.0}, imu, 1.0),
        Fault("0.2 of real time", {"real_time_factor": 0.2}, clocked, 2.0),
        Fault("a stuck foot sensor", {"stuck_foot": "fl"}, feet, 4.0),
        Fault("a blackout", {"loss": 1.0}, imu, 0.1, ("stale", "no servo answers")),
        Fault("a dead knee", {"dead_joint": KNEE}, encoders, 0.5, (knee,), handled=True),
        Fault("a jammed knee", {"jammed_joint": KNEE}, encoders, 0.5, (knee,), handled=True),
        Fault("a power cut", {"power_cut": True}, encoders, 0.5, ("power", "servo"), True, True),
        Fault("lifted", {"lifted": True}, feet, 0.5, ("lifted",), handled=True),
        Fault("rolled over", {"rolled": True}, imu, 0.5, ("fell",), handled=True),
        Fault("a hot servo", {"hot_joint": KNEE}, watched, 1.0, ("°C",), limp=True),
        Fault("a flat battery", {"flat_battery": True}, watched, 1.0, ("battery",), limp=True),
        Fault("a servo unplugged", {"absent_joint": KNEE}, bus, 0.1, (knee,), True, True),
        Fault("the adapter pulled out", {"unplugged": True}, bus, 0.1, ("adapter",)),
        Fault("its own controller", {"own_controller": True}, go2, 0.1, ("own controller",)),
        Fault("L2 and B on the remote", {"remote_stop": True}, go2, 0.1, ("remote",)),
    ]
    return [fault for fault in faults if fault.applies(link, sensors)]
