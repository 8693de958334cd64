"""What the trot takes from the IMU: how fast the body tips, and whether it is stumbling."""

import math

from dog_model.state import RobotState, clamp
from omni_gait.trot.settings import TrotSettings

_GYRO_SMOOTHING = 0.06
"""This and the next two are in cycles of the gait."""
_LEVEL_SMOOTHING = 6.0
_RECOVERY = 5.0
_MAX_RATE = 2.0
"""rad/s. Feedback from a knock or a faulty gyro stays bounded."""


class Tipping:
    def __init__(self) -> None:
        self.forward = self.left = 0.0
        """The rates at which the body tips, rad/s."""
        self.tilt = (0.0, 0.0)
        """How far it is tipped forward and to the left of its recent mean, rad."""
        self.stumble = 0.0
        """0 while it trots level; up to 1 after it has lurched, fading over a few cycles."""
        self._level = (0.0, 0.0)

    def rest(self, state: RobotState) -> None:
        """However a standing robot leans, from a slope or its joints' errors, counts as level."""
        self.forward = self.left = self.stumble = 0.0
        self.tilt = (0.0, 0.0)
        if math.isfinite(state.rpy[0] + state.rpy[1]):
            self._level = state.rpy[:2]

    def update(self, state: RobotState, settings: TrotSettings, elapsed: float) -> None:
        (roll, pitch, _), (roll_rate, pitch_rate, _) = state.rpy, state.gyro
        if not math.isfinite(roll + pitch + roll_rate + pitch_rate):
            return
        cycles = elapsed / settings.period
        share = cycles / (_GYRO_SMOOTHING + cycles)
        self.forward += share * (clamp(pitch_rate, _MAX_RATE) - self.forward)
        self.left += share * (clamp(-roll_rate, _MAX_RATE) - self.left)

        roll, pitch = roll - self._level[0], pitch - self._level[1]
        share = cycles / _LEVEL_SMOOTHING
        self._level = (self._level[0] + share * roll, self._level[1] + share * pitch)
        self.tilt = (pitch, -roll)
        lurch = min(1.0, 2 * (math.hypot(roll, pitch) / settings.stumble_tilt - 1))
        self.stumble = max(0.0, lurch, self.stumble - cycles / _RECOVERY)
