"""What the safety gate sends to the servos: within the joints' limits, and never too fast."""

from collections.abc import Collection, Sequence

from dog_model.robot import Robot
from dog_model.state import TICK
from dog_sim_bridge.postures import Glide

_JOIN_SPEED = 0.2
"""The share of the servos' speed at which a far command is approached from rest."""


class JointOutput:
    """It follows `target`: at once as far as the servos can, or smoothly during a glide."""

    def __init__(self, robot: Robot, joints: Sequence[float]) -> None:
        self._lower, self._upper = zip(*robot.joint_limits, strict=True)
        self._steps = robot.command_steps
        self.angles: Sequence[float] = self.limited(joints)
        """Those last sent, rad."""
        self.target: Sequence[float] = self.angles
        self._glide: Glide | None = None
        self._next_postures: list[Sequence[float]] = []
        self._stage_time = 0.0

    @property
    def gliding(self) -> bool:
        return self._glide is not None

    def limited(self, joints: Sequence[float]) -> list[float]:
        return [
            low if q < low else high if q > high else q
            for q, low, high in zip(joints, self._lower, self._upper, strict=True)
        ]

    def hold(self, joints: Sequence[float]) -> None:
        """Ends any move, and goes on from `joints`."""
        self.angles = self.target = self.limited(joints)
        self._glide, self._next_postures = None, []

    def glide_to(self, target: Sequence[float], duration: float) -> None:
        self.target, self._glide = target, Glide(self.angles, target, duration)

    def pass_through(self, postures: Sequence[Sequence[float]], stage_time: float) -> None:
        """Glides to each in turn, in `stage_time`, s."""
        self.glide_to(postures[0], stage_time)
        self._next_postures, self._stage_time = list(postures[1:]), stage_time

    def join(self, command: Sequence[float]) -> None:
        """Glides to a command that is more than a tick away."""
        ticks = max(
            abs(new - old) / step
            for new, old, step in zip(command, self.angles, self._steps, strict=True)
        )
        if ticks > 1:
            self.glide_to(command, ticks * TICK / _JOIN_SPEED)

    def step(self, failed: Collection[int], measured: Sequence[float] | None) -> Sequence[float]:
        """A `failed` servo is asked for its `measured` angle, so it can't leap when it revives."""
        target = self.target if self._glide is None else self._glide_on(self._glide)
        if failed and measured is not None:
            angles = self.limited(measured)
            target = [angles[i] if i in failed else wanted for i, wanted in enumerate(target)]
        self.angles = [
            old + step if new > old + step else old - step if new < old - step else new
            for new, old, step in zip(target, self.angles, self._steps, strict=True)
        ]
        return self.angles

    def _glide_on(self, glide: Glide) -> Sequence[float]:
        target = self.limited(glide.step(self.target, TICK))
        if glide.done:
            self._glide = None
            if self._next_postures:
                self.pass_through(self._next_postures, self._stage_time)
        return target
