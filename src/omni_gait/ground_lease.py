"""The trot's leave to go on over mapped ground. It lapses when the guard falls silent."""

import math

from dog_model.allowance import GUARD_HORIZON
from dog_model.settings import Settings
from dog_model.state import STILL, BodyVelocity

_LEASE = 0.2
"""How long a verdict holds, s."""
_SILENCE_TIMEOUT = 2.0
"""A shorter silence pauses the trot, and a longer one ends its request, s."""
_SILENT = "there is a terrain, but nothing checks the ground ahead; is crawl_gait running?"


class GroundLease:
    """Times are the robot's, s."""

    def __init__(self, size: float) -> None:
        """For a robot of that `Robot.size`."""
        self.veto = ""
        """Why requests to trot must end; empty if they may go on."""
        self._braking_time = max(GUARD_HORIZON * math.sqrt(size) - _LEASE, _LEASE / 2)
        self._objection, self._refused = "", False
        self._judged = -math.inf
        self._silent_since: float | None = None

    def hear(self, time: float, objection: str) -> None:
        """The guard's verdict on the state of that time."""
        self._judged, self._objection = time, objection

    def allowed(
        self, velocity: BodyVelocity, time: float, terrain: bool, braking: float
    ) -> BodyVelocity:
        """Call once a tick. `terrain` says that there is a map; the gait brakes at `braking`, m/s².

        The robot goes no faster than lets it stop on the ground that the guard has checked.
        """
        if not (terrain or math.isfinite(self._judged)):
            self.veto, self._silent_since = "", None
            return velocity
        holds = self._holds(time)
        # The objection lifts as the robot slows, but to set off again would creep up to the edge.
        self._refused = velocity != STILL and (self._refused or bool(self.veto))
        if self._refused or not holds:
            return STILL
        top_speed = 2 * braking * self._braking_time
        excess = max(1.0, math.hypot(velocity.x, velocity.y) / top_speed)
        return BodyVelocity(*(part / excess for part in velocity))

    def _holds(self, time: float) -> bool:
        if abs(time - self._judged) <= _LEASE:
            self.veto, self._silent_since = self._objection, None
            return not self.veto
        if self._silent_since is None:
            self._silent_since = time
        if abs(time - self._silent_since) > _SILENCE_TIMEOUT:
            self.veto = _SILENT
        return False


def braking_of(gait_settings: Settings) -> float:
    """m/s². A gait without a limit on its acceleration stops within a cycle."""
    return float(getattr(gait_settings, "max_acceleration", math.inf))
