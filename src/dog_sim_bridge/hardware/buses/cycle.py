"""A tick on the bus: one synchronous write, one synchronous read, and what to make of losses."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from dog_model.state import TICK
from dog_sim_bridge.hardware.buses.bus import ServoBus, Status

_FASTEST, _SLACK = 30.0, 0.1
"""rad/s and rad. No servo gets further; such a reading is damage that the checksum missed."""
_COASTING = 3 * TICK
"""For this long, s, a servo whose reply is lost is taken to keep its speed."""
_OVERDUE = 3
"""A servo that has missed this many replies is asked a second time in the tick."""
_SWITCH_ATTEMPTS = 15
_LOSS_MEMORY = 200
"""Ticks."""


class Sample(NamedTuple):
    """In the order of the cycle's servos."""

    time: float
    """On the steady clock, s."""
    angles: list[float]
    statuses: list[Status]
    """The newest of each, which may be older than the angles."""


class _Track:
    """One servo's newest status."""

    def __init__(self, patience: float) -> None:
        self.status: Status | None = None
        self.missed = 0
        """How many replies in a row have been lost."""
        self.silent = False
        self._patience = patience
        self._heard, self._speed = -math.inf, 0.0

    def put(self, status: Status | None, now: float) -> None:
        self.missed += 1
        # By time alone, a stall of this computer would be blamed on the servo.
        self.silent = self.missed > _OVERDUE and now - self._heard > self._patience
        if status and self.status:
            step, elapsed = status.angle - self.status.angle, max(now - self._heard, TICK)
            if abs(step) > _SLACK + _FASTEST * elapsed:
                return
            self._speed = step / elapsed
        if status:
            self.status, self._heard, self.missed, self.silent = status, now, 0, False

    @property
    def overdue(self) -> bool:
        return self.missed >= _OVERDUE and not self.silent

    def angle(self, now: float) -> float:
        coasted = self._speed * min(now - self._heard, _COASTING)
        return self.status.angle + coasted if self.status else math.nan


class BusCycle:
    def __init__(self, bus: ServoBus, labels: Mapping[int, str], timeout: float) -> None:
        """A servo that is silent for `timeout`, s, is a `fault`."""
        self.bus = bus
        self.fault = ""
        self.restarted: list[int] = []
        """The servos that came back from a silence without their torque, until `let_go`."""
        self.loss = 0.0
        """The share of replies that were lost lately."""
        self._labels, self._servos = labels, list(labels)
        self._order, self._reads = self._servos, 0
        self._timeout = timeout
        # A read that goes unanswered takes most of a tick, and the driver looks a tick later.
        self._tracks = {servo: _Track(timeout - 1.5 * TICK) for servo in labels}
        self._torque, self._attempts = False, 0
        self._unconfirmed: list[int] = []
        """The servos that have yet to show that they have switched their torque."""
        self._doubtful: list[int] = []
        """Those that have been silent, and may have lost it meanwhile."""
        self._stepped = math.inf

    @property
    def powered(self) -> bool:
        """Whether a servo may have its torque on at this program's request."""
        return self._torque or bool(self._unconfirmed)

    def step(self, goals: Sequence[float] | None, now: float) -> Sample | None:
        """`goals` are in rad. The torque comes on with the first, so that no servo leaps."""
        if self._torque and now - self._stepped > self._timeout:
            self._doubtful = self._servos
        self._stepped = now
        if goals and not self.restarted:
            self._write(goals)
        if self._unconfirmed:
            self._switch()
        answered, tracks = self._read(now), self._tracks.values()
        silent = [s for s, track in self._tracks.items() if track.silent]
        if silent and self._torque:
            self._doubtful = self._servos
        elif self._doubtful:
            self._look_for_restarts()
        self.fault = self._describe(silent)
        known = [track.status for track in tracks if track.status]
        if silent or self._doubtful or not answered or len(known) < len(tracks):
            return None
        return Sample(now, [track.angle(now) for track in tracks], known)

    def let_go(self) -> None:
        """The next steps turn every torque off."""
        self._torque, self._unconfirmed, self._attempts = False, self._servos, 0
        self.restarted, self._doubtful = [], []

    def release(self) -> None:
        """Turns every torque off now."""
        self.let_go()
        while self._unconfirmed and self._attempts < _SWITCH_ATTEMPTS:
            self._switch()

    def _write(self, goals: Sequence[float]) -> None:
        if not self._torque:
            self._torque, self._unconfirmed, self._attempts = True, self._servos, 0
        if self._unconfirmed:
            for ramp in self.bus.table.ramps:
                self.bus.write(ramp, dict.fromkeys(self._servos, 0))
        self.bus.write_goals(dict(zip(self._servos, goals, strict=True)))

    def _read(self, now: float) -> bool:
        """Whether any servo has answered."""
        statuses = self.bus.read_statuses(self._order)
        lost = [servo for servo in self._order if servo not in statuses]
        overdue = [s for s in lost if self._tracks[s].overdue]
        second = self.bus.read_statuses(overdue[::-1]) if overdue else {}
        for servo, track in self._tracks.items():
            track.put(statuses.get(servo) or second.get(servo), now)
        self._reads = min(self._reads + 1, _LOSS_MEMORY)
        self.loss += (len(lost) / len(self._order) - self.loss) / self._reads
        if lost:
            self._reorder(statuses.keys())
        return bool(statuses)

    def _reorder(self, heard: Collection[int]) -> None:
        """A Dynamixel waits for the one before it, so one loss silences all that follow.

        Those that have waited longest go first, unless that has just silenced every one.
        """

        def rank(servo: int) -> float:
            track = self._tracks[servo]
            return math.inf if track.silent else -track.missed if heard else track.missed

        after = 1 + next(place for place, servo in enumerate(self._order) if servo not in heard)
        self._order = sorted(self._order[after:] + self._order[:after], key=rank)

    def _switch(self) -> None:
        """No servo answers a synchronous write, so each is asked afterwards."""
        self.bus.write(self.bus.table.torque, dict.fromkeys(self._unconfirmed, int(self._torque)))
        torques = self._torques(self._unconfirmed)
        left = [servo for servo in self._unconfirmed if torques.get(servo) != self._torque]
        self._unconfirmed = left[1:] + left[:1]
        self._attempts += 1

    def _look_for_restarts(self) -> None:
        torques = self._torques(self._doubtful)
        off = [servo for servo, on in torques.items() if not on and servo not in self._unconfirmed]
        self.restarted = self.restarted + off
        self._doubtful = [servo for servo in self._doubtful if servo not in torques]

    def _torques(self, servos: Sequence[int]) -> dict[int, bool]:
        replies = self.bus.read(self.bus.table.torque, servos, self.bus.settings.reply_timeout)
        return {servo: bool(reply.data[0]) for servo, reply in replies.items()}

    def _describe(self, silent: Sequence[int]) -> str:
        if len(silent) == len(self._servos):
            return f"no servo answers on {self.bus.settings.port}; have they lost power?"
        if silent:
            return f"no answer from {', '.join(self._labels[servo] for servo in silent)}"
        if self.restarted:
            return f"{self._labels[self.restarted[0]]} has lost power for a moment"
        if self._unconfirmed and self._attempts > _SWITCH_ATTEMPTS:
            state = "on" if self._torque else "off"
            return f"{self._labels[self._unconfirmed[0]]} won't turn its torque {state}"
        return ""
