"""The postures that the safety gate takes by itself, and smooth moves between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from dog_model.robot import Robot
from dog_model.servos.stage import holding_command

_ON_ITS_FEET = 0.55
"""As a share of the standing height. Even the swinging feet of a trot are lower than this."""


@dataclass(frozen=True)
class Postures:
    """Commands, rad. Those on its feet allow for the servos' sag."""

    robot: Robot
    standing: Sequence[float]
    braced: Sequence[float]
    """Low and wide, to soak up the momentum of a trot that is cut short."""
    crouched: Sequence[float]
    """Half way up. Going by it keeps the feet from dragging."""
    seated: Sequence[float]
    """On its belly, which frees the feet to move under the hips, whence it rises straight up."""

    @classmethod
    def of(cls, robot: Robot) -> "Postures":
        belly = (robot.hips[0][2] - robot.body_box[0][2] - robot.foot_radius) / robot.hip_height
        return cls(
            robot,
            holding_command(robot, robot.standing_joints),
            holding_command(robot, robot.posture(1.1, 1.4, 0.75)),
            holding_command(robot, robot.posture(1.0, 1.0, 0.5)),
            robot.posture(1.0, 1.0, belly),
        )

    def way_up(self, joints: Sequence[float], rough_ground: bool) -> list[Sequence[float]]:
        """A robot that lies draws its feet in while seated, since loaded feet don't slide."""
        robot = self.robot
        heights = [(robot.hips[0][2] - z) / robot.hip_height for _, _, z in robot.feet(joints)]
        if rough_ground and fmean(heights) > _ON_ITS_FEET:
            return [joints]
        if min(heights) > _ON_ITS_FEET:
            return [self.standing]
        way = [self.seated, self.crouched, self.standing]
        return way[1:] if joints == self.seated else way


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
