"""The two parties to a calibration: the robot on its stand, and the person."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from dog_model.errors import RobotError
from dog_model.state import Vector3

Ask = Callable[[str], str]
"""Shows the person a text, and gives the line that they answer."""


class ImuSample(NamedTuple):
    time: float
    """s."""
    gyro: Vector3
    acceleration: Vector3


class Encoders(Protocol):
    names: Sequence[str]

    def angles(self) -> Sequence[float]:
        """Of `names`, fresh, rad."""


class Stand(Encoders, Protocol):
    """Everything is raw: in the hardware's order, signs, zeros, axes and units."""

    def move(self, angles: Sequence[float]) -> None:
        """Slowly, from the last that it was given. It returns on arrival."""

    def imu(self) -> list[ImuSample]:
        """Listens for a moment, then gives every sample since the last call."""

    def foot_forces(self) -> Sequence[float]:
        """Averaged for a moment."""


def choose(ask: Ask, question: str, answers: Sequence[str]) -> str:
    text = f"{question} [{'/'.join(answers)}]"
    while (answer := ask(text).strip().lower()) not in answers:
        text = f"Answer one of those. {question} [{'/'.join(answers)}]"
    return answer


def agree(ask: Ask, question: str) -> bool:
    return choose(ask, question, ("y", "n")) == "y"


def insist(ask: Ask, question: str) -> None:
    if not agree(ask, question):
        raise RobotError("calibration was given up, and no file was written")
