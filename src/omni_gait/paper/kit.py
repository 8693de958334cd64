"""The definition of Kolter and Ng's gait."""

import math
from dataclasses import dataclass, replace

import numpy as np

from dog_model.allowance import Allowance, lowered
from dog_model.geometry.arrays import Array
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import BodyVelocity, RobotState
from omni_gait.balance.learner import Learner
from omni_gait.kit import Kit, Knob
from omni_gait.paper.adaptation import MANOEUVRES, PaperAdaptation
from omni_gait.paper.fit import PaperBasis
from omni_gait.paper.follower import PaperFollower, PaperFollowerSettings
from omni_gait.paper.gait import PaperGait, PaperGaitSettings
from omni_gait.paper.learner import PaperLearner, PaperLearnerSettings
from omni_gait.paper.tuned import ON_REAL_SERVOS
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy

_LEAD = 1 / 6
"""The offset as a share of the way that the body goes in a swing. A pendulum needs just this."""

_SKEWS = 10
"""How many the manoeuvres have: evenly spaced and with both ends, as in the paper."""

_KNOBS = (
    Knob(PaperGaitSettings, "foot_x", -0.02, 0.02),
    Knob(PaperGaitSettings, "foot_y", -0.01, 0.06),
    Knob(PaperGaitSettings, "foot_z", -0.015, 0.03),
    Knob(PaperGaitSettings, "box_x", 0.015, 0.09),
    Knob(PaperGaitSettings, "box_y", 0.015, 0.09),
    Knob(PaperGaitSettings, "box_z", 0.005, 0.025),
    Knob(PaperGaitSettings, "period", 0.2, 0.6),  # A swing's three strokes need ten ticks.
    Knob(PaperGaitSettings, "max_skew", 0.6, 1.0),
    Knob(PaperFollowerSettings, "look_ahead", 0.016, 0.1),
    Knob(PaperFollowerSettings, "turn_look_ahead", 0.0, 0.15),
    Knob(PaperFollowerSettings, "turn_gain", 0.5, 6.0),
)
"""At LittleDog's size. The learning rate is none of them, or tuning would switch learning off."""


@dataclass(frozen=True, eq=False)
class PaperKit(Kit):
    gait_settings: PaperGaitSettings
    follower_settings: PaperFollowerSettings
    learner_settings: PaperLearnerSettings

    name = "paper"
    groups = (PaperGaitSettings, PaperFollowerSettings, PaperLearnerSettings)
    basis_type = PaperBasis
    training_swings = (12, 16)
    takes_velocity = False

    @classmethod
    def derived(cls, robot: Robot) -> "PaperKit":
        kit = cls(
            robot,
            PaperGaitSettings.sized(robot.size),
            PaperFollowerSettings.sized(robot.size),
            PaperLearnerSettings.sized(robot.size),
        )
        if robot.actuator.ideal:
            return kit
        return kit.changed(
            {
                group.section: {name: group.scaled(name, v, robot.size) for name, v in each.items()}
                for group, each in ON_REAL_SERVOS.items()
            }
        )

    @staticmethod
    def features(manoeuvre: BodyVelocity) -> list[float]:
        """49: a constant and three harmonics of the direction, times those of the skew."""
        of_skew = _harmonics(manoeuvre.yaw)
        return [a * b for a in _harmonics(math.atan2(manoeuvre.y, manoeuvre.x)) for b in of_skew]

    @property
    def knobs(self) -> list[Knob]:
        return [
            Knob(group, name, *(group.scaled(name, end, self.robot.size) for end in ends))
            for group, name, *ends in _KNOBS
        ]

    @property
    def cruising_speed(self) -> float:
        return 2 * self.gait_settings.box_x / self.gait_settings.period

    def within(self, allowance: Allowance) -> "PaperKit":
        learner = lowered(self.learner_settings, {"max_correction": allowance.correction_share})
        return replace(self.with_top_speed(allowance.cruise_share), learner_settings=learner)

    def with_top_speed(self, share: float) -> "PaperKit":
        """It has one speed, which is its box over its period."""
        box = lowered(self.gait_settings, {"box_x": share, "box_y": share})
        return replace(self, gait_settings=box)

    def gait(self, policy: Policy | None = None) -> PaperGait:
        return PaperGait(self.robot, self.gait_settings, policy)

    def follower(self, path: PlanarPath, state: RobotState) -> PaperFollower:
        return PaperFollower(self.robot, self.follower_settings, path, state)

    def learner(self) -> PaperLearner:
        return PaperLearner(self.robot, self.learner_settings)

    def adaptation(
        self, basis: Basis, learner: Learner, state: RobotState, duration: float
    ) -> PaperAdaptation:
        manoeuvres, period = self.manoeuvres(MANOEUVRES), self.gait_settings.period
        return PaperAdaptation(self.robot, basis, learner, state, manoeuvres, period, duration)

    def _manoeuvres(self, turn: Array, direction: Array, outward: Array) -> Array:
        # The fit is wild beyond the outermost skews, and the follower often asks for the largest.
        level = np.floor((turn + 1) / 2 * _SKEWS)
        skew = (2 * level / (_SKEWS - 1) - 1) * self.gait_settings.max_skew
        return np.column_stack([np.cos(direction), np.sin(direction), skew])

    @property
    def _offset_leads(self) -> tuple[float, float]:
        return _LEAD * self.gait_settings.box_x, _LEAD * self.gait_settings.box_y


def _harmonics(angle: float) -> list[float]:
    return [1.0, *(wave(n * angle) for n in (1, 2, 3) for wave in (math.cos, math.sin))]
