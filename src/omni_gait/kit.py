"""A gait with the follower and learner that belong to it, set up for one robot."""

from dataclasses import dataclass, replace
from typing import Any

from dog_model.errors import InputError
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.settings import Settings, Values
from dog_model.state import RobotState
from omni_gait.balance.learner import BalanceLearner, Learner, LearnerSettings
from omni_gait.following.base import Follower
from omni_gait.following.follower import FollowerSettings, PathFollower
from omni_gait.gait import Gait
from omni_gait.paper.follower import PaperFollower, PaperFollowerSettings
from omni_gait.paper.gait import PaperGait, PaperGaitSettings
from omni_gait.paper.learner import PaperLearner, PaperLearnerSettings
from omni_gait.policies.policy import Policy
from omni_gait.trot.derived import derived_values
from omni_gait.trot.gait import Trot
from omni_gait.trot.settings import TrotSettings

SETTINGS: dict[str, tuple[type[Settings], ...]] = {
    "default": (TrotSettings, FollowerSettings, LearnerSettings),
    "paper": (PaperGaitSettings, PaperFollowerSettings, PaperLearnerSettings),
}
"""The groups for the gait, the follower and the learner, by the gait's name."""

_STAGES: dict[str, tuple[Any, Any, Any]] = {
    "default": (Trot, PathFollower, BalanceLearner),
    "paper": (PaperGait, PaperFollower, PaperLearner),
}


@dataclass(frozen=True, eq=False)
class Kit:
    robot: Robot
    name: str
    settings: tuple[Settings, ...]
    """In the order of `SETTINGS`."""

    @classmethod
    def of(cls, robot: Robot, gait: str = "default", values: Values | None = None) -> "Kit":
        """The defaults for the robot's size, with `values` laid over them."""
        if gait not in SETTINGS:
            raise InputError(f"no gait is named {gait!r}; choose {' or '.join(SETTINGS)}")
        sized = tuple(group.sized(robot.size) for group in SETTINGS[gait])
        kit = cls(robot, gait, sized)
        if gait == "default" and robot.size != 1.0:  # LittleDog's are tuned to its own limits.
            kit = kit.changed(derived_values(robot))
        return kit.changed(values or {})

    def changed(self, values: Values) -> "Kit":
        groups = (group.changed(**values.get(group.section, {})) for group in self.settings)
        return replace(self, settings=tuple(groups))

    @property
    def values(self) -> Values:
        return {group.section: group.model_dump() for group in self.settings}

    def gait(self, policy: Policy | None = None) -> Gait[Any]:
        gait: Gait[Any] = _STAGES[self.name][0](self.robot, self.settings[0], policy)
        return gait

    def follower(self, path: PlanarPath, state: RobotState) -> Follower:
        follower: Follower = _STAGES[self.name][1](self.robot, self.settings[1], path, state)
        return follower

    def learner(self) -> Learner:
        learner: Learner = _STAGES[self.name][2](self.robot, self.settings[2])
        return learner
