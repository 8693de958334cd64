"""The postures that the safety gate takes by itself, and smooth moves between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from dog_model.robot import Robot


@dataclass(frozen=True)
class Postures:
    """Joint angles, rad."""

    standing: Sequence[float]
    braced: Sequence[float]
    """Low and wide, to soak up the momentum of a trot that is cut short."""
    seated: Sequence[float]
    """With the feet under the hips, so that the robot can rise straight up."""

    @classmethod
    def of(cls, robot: Robot) -> "Postures":
        def posture(length: float, width: float, height: float) -> list[float]:
            feet = [(length * x, width * y, height * z) for x, y, z in robot.stance]
            return robot.inverse(feet)[0]

        return cls(robot.standing_joints, posture(1.1, 1.4, 0.75), posture(1.0, 1.0, 0.5))


class Glide:
    """Fades out the gap between where the joints were and a target, which may itself move."""

    def __init__(self, start: Sequence[float], target: Sequence[float], duration: float) -> None:
        self._gap = [a - b for a, b in zip(start, target, strict=True)]
        self._duration = duration
        self._left = 1.0

    @property
    def done(self) -> bool:
        return self._left == 0.0

    def step(self, target: Sequence[float], elapsed: float) -> list[float]:
        self._left = left = max(0.0, self._left - elapsed / self._duration)
        weight = left * left * (3 - 2 * left)
        return [q + weight * gap for q, gap in zip(target, self._gap, strict=True)]
