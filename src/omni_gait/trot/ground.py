"""The ground under a blind robot: its plane, and how rough it is, from where the feet stand."""

import math
from functools import cached_property

from dog_model.robot import Robot
from dog_model.state import Vector3, clamp
from omni_gait.trot.body import BodyError
from omni_gait.trot.parameters.settings import TrotSettings

_STEEPEST = 0.5
"""Rise over run."""
_LEVEL = 0.06
"""On a steeper slope the legs' levers differ, and their sag misleads."""
_EASING, _CALMING = 0.1, 2.5
"""s at size 1: to take up a new estimate of the slope, and to forget roughness."""
_MOST_TRIM, _MOST_SAG = 0.15, 0.12
"""rad, and leg lengths."""
_HABIT = 0.15
"""The share of a foot's surprise that it expects from then on. Joint errors are no bumps."""


class GroundPlane:
    """Positions are the feet's centres in the body's level frame, m."""

    def __init__(self, robot: Robot) -> None:
        self.slope_x = self.slope_y = 0.0
        """Rise over run."""
        self.roll_trim = self.pitch_trim = self.sag = 0.0
        """What the legs give way by, beyond their model: rad, and m."""
        self.roughness = 0.0
        """0 on even ground; up to 1 after a bump, a lurch or an obstacle, and then fading."""
        self._robot, self._pace = robot, math.sqrt(robot.size)
        self._estimate = (0.0, 0.0)
        self._usual_heights = [0.0] * 4

    @property
    def level(self) -> bool:
        return math.hypot(self.slope_x, self.slope_y) < _LEVEL

    def advance(self, error: BodyError, settings: TrotSettings, elapsed: float) -> None:
        share = elapsed / (_EASING * self._pace)
        self.slope_x += share * (self._estimate[0] - self.slope_x)
        self.slope_y += share * (self._estimate[1] - self.slope_y)
        share = settings.trim_rate * elapsed
        self.roll_trim = clamp(self.roll_trim + share * error.roll, _MOST_TRIM)
        self.pitch_trim = clamp(self.pitch_trim + share * error.pitch, _MOST_TRIM)
        lurch = 2 * (math.hypot(error.roll, error.pitch) / settings.stumble_tilt - 1)
        blocked = 5 * (error.shortfall - settings.stumble_shortfall)
        fading = self.roughness - elapsed / (_CALMING * self._pace)
        self.roughness = min(1.0, max(0.0, fading, lurch, blocked))

    def feel_landing(self, leg: int, height: float, settings: TrotSettings) -> None:
        """A foot has met the ground at that `height` over the plane, m."""
        surprise = height - self._usual_heights[leg]
        self._usual_heights[leg] += _HABIT * surprise
        bump = 20 * (abs(surprise) - settings.stumble_height) / self._robot.leg_length
        self.roughness = min(1.0, max(self.roughness, bump))

    def feel_stance(
        self, front: Vector3, back: Vector3, sag: float, settings: TrotSettings
    ) -> None:
        """A diagonal pair gives the slope along its line; the other pair, across it."""
        x, y, z = front[0] - back[0], front[1] - back[1], front[2] - back[2]
        (slope_x, slope_y), (half_length, half_width, _) = self._estimate, self._half_stance
        miss = settings.slope_gain * (z - slope_x * x - slope_y * y) / 4
        self._estimate = (
            clamp(slope_x + miss / half_length, _STEEPEST),
            clamp(slope_y + miss / math.copysign(half_width, y), _STEEPEST),
        )
        self.sag = clamp(self.sag + settings.sag_gain * sag, _MOST_SAG * self._robot.leg_length)

    def lean(self, level_slope: float) -> tuple[float, float]:
        """The roll and pitch, rad, that take up a slope's excess over `level_slope`, rad."""
        slope, level = math.hypot(self.slope_x, self.slope_y), math.tan(level_slope)
        share = 1 - level / slope if slope > level else 0.0
        return share * self.slope_y, -share * self.slope_x

    @cached_property
    def _half_stance(self) -> list[float]:
        stance = self._robot.stance
        return [(front - back) / 2 for front, back in zip(stance[0], stance[3], strict=True)]
