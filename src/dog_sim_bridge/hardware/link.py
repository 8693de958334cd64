"""What lies between the safety gate and one kind of physical robot."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from dog_model.allowance import Allowance
from dog_model.state import RobotState
from dog_sim_bridge.hardware.checks import Check
from dog_sim_bridge.hardware.senses import Reading, Senses


class HardwareLink(ABC):
    @abstractmethod
    def read(self, now: float, crawling: bool = False) -> Reading | None:
        """Call every tick of the steady clock, s. None if no tick has passed for the robot."""

    @abstractmethod
    def write(self, joint_targets: Sequence[float]) -> None:
        """In the URDF's order, signs and zeros, rad. It never blocks."""

    @property
    @abstractmethod
    def feels_ground(self) -> bool:
        """Whether the contacts are measured."""

    @property
    def objection(self) -> str:
        """Why the robot must not be armed, though its state is sound; empty if it may."""
        return ""

    @property
    def lets_go(self) -> bool:
        """Whether a stop, once the robot has braced, ends in `go_safe` and disarms it."""
        return False

    @property
    def held_angles(self) -> Sequence[float] | None:
        """Of servos that report nothing but hold their last command, rad; else None."""
        return None

    def arm(self) -> None:  # noqa: B027
        """Before the first write. It may refuse by a `RobotError`."""

    def go_safe(self) -> None:  # noqa: B027
        """After the last write, until the next `arm`."""

    def close(self) -> None:  # noqa: B027
        """It returns once the robot has been told all that it must be."""

    def restricted(self, allowance: Allowance) -> Allowance:
        return allowance

    def warnings(self) -> list[str]:
        return []

    def checks(self) -> Iterator[Check]:
        """What `omnidog doctor` can learn from no topic, once it has been read for a while."""
        yield from ()


class SensedLink(HardwareLink):
    """One that feeds raw sensors to `senses`."""

    def __init__(self, senses: Senses) -> None:
        self.senses = senses
        senses.commanded(None)
        self._state: RobotState | None = None

    @property
    def fault(self) -> str:
        """What the link itself knows to be wrong. It stops the robot."""
        return ""

    @property
    def held_angles(self) -> Sequence[float] | None:
        return None if self.senses.sensors.encoders else self.senses.command

    def read(self, now: float, crawling: bool = False) -> Reading | None:
        if reading := self.senses.read(now, crawling):
            self._state = reading.state
        if fault := self.fault:
            return Reading(self._state, fault, bool(reading and reading.blind))
        return reading

    @property
    def feels_ground(self) -> bool:
        return self.senses.feels_ground

    def restricted(self, allowance: Allowance) -> Allowance:
        return self.senses.restricted(allowance)

    def warnings(self) -> list[str]:
        return self.senses.warnings()
