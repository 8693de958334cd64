"""The definition of the default gait."""

from dataclasses import dataclass, replace

import numpy as np

from dog_model.allowance import Allowance, lowered
from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.settings import Values
from dog_model.state import BodyVelocity, RobotState
from omni_gait.balance.learner import BalanceLearner, Learner, LearnerSettings
from omni_gait.following.follower import FollowerSettings, PathFollower
from omni_gait.kit import Kit, Knob
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy
from omni_gait.trot.adaptation import TrotAdaptation
from omni_gait.trot.gait import Trot
from omni_gait.trot.parameters.derived import GROUPS, caution, derived_values, safe_band, tidy
from omni_gait.trot.parameters.settings import TrotSettings
from omni_gait.trot.parameters.speed_limits import Envelope, with_slip
from omni_gait.trot.parameters.tuned import REFERENCES

_HEADROOM = 1.08
"""The gait's limits over the follower's, which leaves room for feedback."""
_GAIT_SPEEDS = ("max_speed", "max_side_speed", "max_turn_rate", "servo_use")


@dataclass(frozen=True, eq=False)
class TrotKit(Kit):
    gait_settings: TrotSettings
    follower_settings: FollowerSettings
    learner_settings: LearnerSettings

    name = "default"
    groups = GROUPS
    basis_type = Basis
    training_swings = (12, 16)
    takes_velocity = True

    @classmethod
    def derived(cls, robot: Robot) -> "TrotKit":
        size = robot.size
        sized = TrotSettings.sized(size), FollowerSettings.sized(size), LearnerSettings.sized(size)
        return cls(robot, *sized).changed(derived_values(robot))

    def changed(self, values: Values) -> "TrotKit":
        """A value in its declared range may still fell this robot, and is then refused."""
        kit = super().changed(values)
        for settings in (kit.gait_settings, kit.learner_settings):
            group = type(settings)
            for name in sorted(REFERENCES[group].keys() & values.get(group.section, {}).keys()):
                (low, high), value = safe_band(self.robot, group, name), getattr(settings, name)
                if not low <= value <= high:
                    raise InputError(
                        f"{group.section}.{name}: {self.robot.name} on {self.robot.actuator.name}"
                        f" servos is safe from {low:g} to {high:g}, not at {value:g}"
                    )
        return kit

    @property
    def knobs(self) -> list[Knob]:
        return [
            Knob(group, name, *safe_band(self.robot, group, name))
            for group, references in REFERENCES.items()
            for name in references
        ]

    @property
    def envelope(self) -> Envelope:
        return Envelope.of(self.robot, self.gait_settings)

    @property
    def cruising_speed(self) -> float:
        return self._within_the_gait.speed

    @property
    def speed_notice(self) -> str:
        asked = self.follower_settings.speed
        if asked <= max(
            self.cruising_speed, derived_values(self.robot)[FollowerSettings.section]["speed"]
        ):
            return ""
        return f"the speed of {asked:g} m/s is capped at the gait's {self.cruising_speed:.2f}"

    @staticmethod
    def features(manoeuvre: BodyVelocity) -> list[float]:
        """The 20 monomials of the velocity up to the third degree. They cover speed, and rest."""
        x, y, w = manoeuvre
        xx, yy, ww, xy = x * x, y * y, w * w, x * y
        return [
            *(1.0, x, y, w),
            *(xx, yy, ww, xy, x * w, y * w),
            *(xx * x, xx * y, xx * w, yy * x, yy * y, yy * w, ww * x, ww * y, ww * w, xy * w),
        ]

    def within(self, allowance: Allowance) -> "TrotKit":
        share = allowance.speed_share
        return replace(
            self,
            gait_settings=lowered(self.gait_settings, dict.fromkeys(_GAIT_SPEEDS, share)),
            follower_settings=lowered(
                self.follower_settings, {"speed": allowance.cruise_share, "turn_rate": share}
            ),
            learner_settings=lowered(
                self.learner_settings, {"max_correction": allowance.correction_share}
            ),
        )

    def with_top_speed(self, share: float) -> "TrotKit":
        values = self.values
        for group, names in (
            (TrotSettings, _GAIT_SPEEDS),
            (FollowerSettings, ("speed", "turn_rate", "acceleration")),
        ):
            for name in names:
                faster = tidy(group, name, share * values[group.section][name])
                values[group.section][name] = min(faster, safe_band(self.robot, group, name).high)
        return self.changed(values)

    def fitted(self, policy: Policy | None) -> "TrotKit":
        kit = super().fitted(policy)
        if policy is None or policy.response is None:
            return kit
        following = kit.follower_settings.model_copy(update={"lead": policy.lag})
        return replace(
            kit,
            gait_settings=with_slip(kit.robot, kit.gait_settings, policy),
            follower_settings=following,
        )

    def emboldened(self) -> "TrotKit":
        return self.with_top_speed(1 / caution(self.robot))

    def gait(self, policy: Policy | None = None) -> Trot:
        return Trot(self.robot, self.gait_settings, policy)

    def follower(self, path: PlanarPath, state: RobotState) -> PathFollower:
        return PathFollower(self.robot, self._within_the_gait, path, state)

    def learner(self) -> BalanceLearner:
        return BalanceLearner(self.robot, self.learner_settings)

    def adaptation(
        self, basis: Basis, learner: Learner, state: RobotState, duration: float
    ) -> TrotAdaptation:
        return TrotAdaptation(self.robot, self.gait_settings, basis, learner, state, duration)

    @property
    def _within_the_gait(self) -> FollowerSettings:
        """Asking for more than the gait gives would drown the follower's feedback."""
        settings = self.follower_settings
        forward, sideways, turn = (limit / _HEADROOM for limit in self.envelope.nimble)
        speed = min(settings.speed, forward)
        return settings.model_copy(
            update={
                "speed": speed,
                "side_share": min(settings.side_share, sideways / speed),
                "turn_rate": min(settings.turn_rate, turn),
            }
        )

    def _manoeuvres(self, turn: Array, direction: Array, outward: Array) -> Array:
        level = np.sqrt(1 - turn**2)
        ball = np.column_stack([level * np.cos(direction), level * np.sin(direction), turn])
        # Most lie far out, where paths are walked; the last few percent are left to feedback.
        return np.asarray(0.93 * (outward**0.3)[:, None] * ball * self.envelope.nimble)

    @property
    def _offset_leads(self) -> tuple[float, float]:
        return self.gait_settings.offset_lead, self.gait_settings.side_offset_lead
