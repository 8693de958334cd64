"""The definition of a gait: its settings, stages, features and manoeuvres, set up for one robot."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple, TypeVar

import numpy as np

from dog_model.allowance import Allowance
from dog_model.geometry.arrays import Array
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.settings import Settings, Values
from dog_model.state import BodyVelocity, RobotState
from omni_gait.balance.adaptation import Adaptation
from omni_gait.balance.learner import Learner
from omni_gait.following.base import Follower
from omni_gait.gait import Gait
from omni_gait.policies.basis import Basis
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.own_policy import BalancePolicy
from omni_gait.policies.policy import Offset, Policy
from omni_gait.registry import kit_type

KitT = TypeVar("KitT", bound="Kit")

_PLASTIC = 1.2207440846
"""The root of x⁴ = x + 1. Multiples of its inverse powers fill a cube evenly, at any count."""


class Knob(NamedTuple):
    """A setting that tuning may change, and its range."""

    group: type[Settings]
    name: str
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class Kit(ABC):
    """Each gait's subclass narrows the three groups of settings to its own."""

    robot: Robot
    gait_settings: Settings
    follower_settings: Settings
    learner_settings: Settings

    name: ClassVar[str]
    groups: ClassVar[tuple[type[Settings], ...]]
    """The classes of its three groups of settings."""
    basis_type: ClassVar[type[Basis]]
    training_swings: ClassVar[tuple[int, int]]
    """The least and the most for one manoeuvre of `omnidog train`."""
    takes_velocity: ClassVar[bool]
    """False if it has one speed, and can neither step nor turn on the spot."""

    @staticmethod
    def of(robot: Robot, gait: str = "default", values: Values | None = None) -> "Kit":
        """The gait's settings for this robot and its servos, with `values` laid over them."""
        return kit_type(gait).derived(robot).changed(values or {})

    def changed(self: KitT, values: Values) -> KitT:
        gait, follower, learner = (
            group.changed(**values.get(group.section, {})) for group in self.settings
        )
        return replace(
            self, gait_settings=gait, follower_settings=follower, learner_settings=learner
        )

    @property
    def settings(self) -> list[Settings]:
        return [self.gait_settings, self.follower_settings, self.learner_settings]

    @property
    def values(self) -> Values:
        return {group.section: group.model_dump() for group in self.settings}

    def manoeuvres(self, count: int) -> list[BodyVelocity]:
        """Steady motions, spread evenly over all that the gait can do."""
        cube = (0.5 + np.outer(np.arange(count), _PLASTIC ** -np.arange(1, 4))) % 1
        rows = self._manoeuvres(2 * cube[:, 0] - 1, 2 * np.pi * cube[:, 1], cube[:, 2])
        return [BodyVelocity(*row) for row in rows.tolist()]

    def proportional_policy(self) -> Policy:
        """An offset in proportion to the velocity, which needs no learning."""
        ahead, left = self._offset_leads
        return self._policy_through(lambda velocity: (ahead * velocity.x, left * velocity.y))

    def nearest_policy(self, policy: BalancePolicy) -> Policy:
        """The least-squares fit of the gait's features to it, which can be saved and published."""
        return self._policy_through(policy.offset)

    def _policy_through(self, offset: Callable[[BodyVelocity], Offset]) -> Policy:
        manoeuvres = self.manoeuvres(200)
        offsets = np.array([offset(each) for each in manoeuvres], dtype=float)
        fit = np.linalg.lstsq(feature_matrix(self.name, manoeuvres), offsets, rcond=None)[0]
        return Policy(self.name, fit.T.round(9))

    def fitted(self: KitT, policy: Policy | None) -> KitT:
        """For the servos as that policy knows them."""
        return replace(self, robot=self.robot.fitted(policy.servo)) if policy else self

    @property
    def speed_notice(self) -> str:
        """Says so if the cruising speed that was asked for is capped."""
        return ""

    def emboldened(self: KitT) -> KitT:
        """Without the caution that a robot gets before it has been tried."""
        return self

    @property
    @abstractmethod
    def knobs(self) -> list[Knob]: ...

    @property
    @abstractmethod
    def cruising_speed(self) -> float:
        """Along a path, after all limits, m/s."""

    @abstractmethod
    def within(self: KitT, allowance: Allowance) -> KitT:
        """Lowered to what a driver allows."""

    @abstractmethod
    def with_top_speed(self: KitT, share: float) -> KitT:
        """With `share` of its speeds."""

    @classmethod
    @abstractmethod
    def derived(cls: type[KitT], robot: Robot) -> KitT:
        """With the settings that suit the robot before any tuning."""

    @staticmethod
    @abstractmethod
    def features(manoeuvre: BodyVelocity) -> list[float]:
        """The functions of a manoeuvre from which its policies are built."""

    @abstractmethod
    def gait(self, policy: Policy | None = None) -> Gait[Any]: ...

    @abstractmethod
    def follower(self, path: PlanarPath, state: RobotState) -> Follower: ...

    @abstractmethod
    def learner(self) -> Learner: ...

    @abstractmethod
    def adaptation(
        self, basis: Basis, learner: Learner, state: RobotState, duration: float
    ) -> Adaptation:
        """`duration`, s, includes the final stop."""

    @abstractmethod
    def _manoeuvres(self, turn: Array, direction: Array, outward: Array) -> Array:
        """From numbers that are even over -1 to 1, 0 to 2π and 0 to 1."""

    @property
    @abstractmethod
    def _offset_leads(self) -> tuple[float, float]:
        """The rule of thumb's offset, m, at a unit command along x and along y."""
