"""The trot's leave to go on over mapped ground. It lapses when the guard falls silent."""

import math

_LEASE = 0.2
"""How long a verdict holds, s. The guard looks further ahead than the robot goes in this time."""
_PATIENCE = 2.0
"""A shorter silence pauses the trot, and a longer one ends its request, s."""
_SILENT = "there is a terrain, but nothing checks the ground ahead; is crawl_gait running?"


class GroundLease:
    """Times are the robot's, s."""

    def __init__(self) -> None:
        self.veto = ""
        """Why requests to trot must end; empty if they may go on."""
        self._objection = ""
        self._judged = -math.inf
        self._silent_since: float | None = None

    def hear(self, time: float, objection: str) -> None:
        """The guard's verdict on the state of that time."""
        self._judged, self._objection = time, objection

    def holds(self, time: float, terrain: bool) -> bool:
        """Whether the robot may trot. Call once a tick; `terrain` says that there is a map."""
        guarded = terrain or math.isfinite(self._judged)
        if not guarded or abs(time - self._judged) <= _LEASE:
            self.veto, self._silent_since = self._objection, None
            return not self.veto
        if self._silent_since is None:
            self._silent_since = time
        if abs(time - self._silent_since) > _PATIENCE:
            self.veto = _SILENT
        return False
