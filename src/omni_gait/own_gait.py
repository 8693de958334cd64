"""Runs a gait of the user's own under the default gait's follower, learner and policies."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, Protocol

from dog_model.errors import InputError, RobotError
from dog_model.robot import Robot
from dog_model.settings import Values
from dog_model.state import STILL, BodyVelocity, RobotState
from omni_gait.gait import Gait, GaitStatus
from omni_gait.kit import Kit
from omni_gait.policies.policy import Offset, Policy
from omni_gait.trot.kit import TrotKit
from omni_gait.trot.parameters.settings import TrotSettings


class OwnGait(Protocol):
    standing: bool
    """Whether it is at rest in `Robot.stance`, where it begins and ends."""
    phase: float
    """From 0 to 1. Front left and back right lift at 0, and the other two at 0.5."""

    def step(self, state: RobotState, velocity: BodyVelocity, offset: Offset, /) -> Sequence[float]:
        """Twelve joint commands, rad. `offset` is where the body should be over its feet, m."""


def kit_with(make: Callable[[Robot], OwnGait], robot: Robot, values: Values | None = None) -> Kit:
    """`make`, usually the gait's class, gives a standing gait: at first, and after a stop."""
    trot = TrotKit.derived(robot).changed(values or {})
    return _OwnKit(**vars(trot), make=make)


@dataclass(frozen=True, eq=False)
class _OwnKit(TrotKit):
    make: Callable[[Robot], OwnGait] = field(kw_only=True)

    def gait(self, policy: Policy | None = None) -> Any:
        return _Adapter(self, policy)

    def adaptation(self, *_: object, **__: object) -> NoReturn:
        raise RobotError("adapt needs a built-in gait; your own learns its balance as it walks")


class _Adapter(Gait[TrotSettings]):
    def __init__(self, kit: _OwnKit, policy: Policy | None) -> None:
        super().__init__(kit.robot, kit.gait_settings, policy)
        self._kit, self._own = kit, kit.make(kit.robot)
        for name in ("standing", "phase", "step"):
            if not hasattr(self._own, name):
                raise InputError(f"a gait needs standing, phase and step; yours has no {name}")

    @property
    def standing(self) -> bool:
        return self._own.standing

    def step(self, state: RobotState, command: BodyVelocity) -> list[float]:
        velocity = command if all(map(math.isfinite, command)) else STILL
        offset = self._center_offset(velocity, self._elapsed(state.time))
        joints = list(map(float, self._own.step(state, velocity, offset)))
        if len(joints) != len(self.robot.joint_names) or not math.isfinite(sum(joints)):
            raise InputError(f"your gait must give twelve finite commands, not {joints}")
        self.status = GaitStatus(
            state.time, not self.standing, self._own.phase, velocity=velocity, offset=offset
        )
        return joints

    def afresh(self) -> "_Adapter":
        gait = _Adapter(self._kit, self.policy)
        gait.correction = self.correction
        return gait
