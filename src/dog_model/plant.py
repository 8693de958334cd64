"""What a controller needs of a robot, simulated or physical."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from dog_model.state import Pose2D, RobotState, Vector3


class Plant(Protocol):
    """A robot that takes joint targets and reports its sensors, once a tick."""

    def read(self) -> RobotState:
        """The newest sensor sample. Never blocks."""

    def write(self, joint_targets: Sequence[float]) -> None:
        """Send twelve angles, rad, to the servos. A simulator then advances one tick."""

    def close(self) -> None:
        """Release the robot or the simulator."""


class HardwarePlant(Plant, Protocol):
    """The hooks that a physical robot's plant may have besides: either, or both."""

    def arm(self) -> None:
        """Turn the servos on, before the first `write`. An exception refuses, with its message."""

    def go_safe(self) -> None:
        """Go limp or damped, until the next `arm`: after a stop, on disarming, and on exit."""


PlantFactory = Callable[[int], Plant]
"""Builds the world of a seed, with the robot standing at the origin."""


@dataclass(slots=True)
class TrueState:
    """What only a simulator knows. It serves metrics and drawings, never a controller."""

    time: float
    position: Vector3
    rpy: Vector3
    joints: Sequence[float]
    contacts: Sequence[bool]
    fallen: bool
    """Roll or pitch is past `FALL_TILT`, or on flat ground the body touches it."""

    @property
    def pose(self) -> Pose2D:
        return Pose2D(self.position[0], self.position[1], self.rpy[2])


Watcher = Callable[[TrueState], None]
"""Is shown the true state at every tick."""


class SimulatedPlant(Plant, Protocol):
    """A plant whose true state can be seen and whose load can be changed."""

    def truth(self) -> TrueState:
        """The state now, without noise or delay."""

    def add_payload(self, mass: float, position: Vector3) -> None:
        """Fix `mass`, kg, to the body at `position`, m, in the body's frame."""
