"""Times the landings of the two swinging feet, for the learners and for the foot hit metric."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dog_model.state import TICK
from omni_gait.gait import PAIRS, GaitStatus

_BOUNCE = 2.5 * TICK
"""A foot clear for three samples, 30 ms, lands anew. Anything shorter is chatter."""
_GAP = 3.5 * TICK
"""Past this between two samples, a landing may have gone unseen."""


class Landing(NamedTuple):
    """How one swing ended."""

    pair: int
    lag: float
    """The front foot's touchdown time less the back foot's, s."""
    trusted: bool
    """False if samples were lost near a touchdown, or both feet dragged, or neither landed."""
    complete: bool
    """False if a foot never lifted, and counts as landing at mid-swing; or if it never landed."""
    fall: float
    """From mid-swing until the feet first touched, the mean of the two, s."""


@dataclass
class _Swing:
    pair: int
    touchdowns: list[float | None]
    middle: float | None = None
    first_touches: dict[int, float] = field(default_factory=dict)
    """By leg, from mid-swing on."""
    lifted: set[int] = field(default_factory=set)
    """The legs that have left the ground. Behind a slow link, that may be after mid-swing."""
    gap: bool = False


class TouchdownTimer:
    def __init__(self, window: float = 1.0) -> None:
        """A swing is judged `window` cycles after it began, or once both feet have landed.

        At the latest, that is as they lift again. A slow link makes every landing late.
        """
        self._window = window
        self._swings: list[_Swing] = []
        self._phase: float | None = None
        self._time = 0.0
        self._last_contact = [0.0] * 4

    def update(self, status: GaitStatus, contacts: Sequence[bool]) -> Landing | None:
        """Call once for each sample of contacts. A swing cut short by a stop gives nothing."""
        time, before = status.time, self._phase
        if not status.stepping or time < self._time:
            self._swings, self._phase, self._time = [], None, time
            self._last_contact = [time] * 4
            return None
        phase = (status.phase - status.delay) % 1.0
        gap, self._time, self._phase = time - self._time > _GAP, time, phase
        pair = int(phase >= 0.5)
        lifting = before is None or pair != int(before >= 0.5)
        landing = None
        for swing in list(self._swings):
            age = (phase - swing.pair / 2) % 1.0
            landed = None not in swing.touchdowns
            if (landed and age >= self._window) or (lifting and swing.pair == pair):
                self._swings.remove(swing)
                landing = self._judge(swing)
                continue
            if swing.middle is None and age >= status.swing / 2:
                swing.middle = time
            for place, leg in enumerate(PAIRS[swing.pair]):
                if not contacts[leg]:
                    swing.lifted.add(leg)
                elif swing.middle is not None and leg in swing.lifted:
                    swing.first_touches.setdefault(leg, time)
                if contacts[leg] and time - self._last_contact[leg] > _BOUNCE + TICK:
                    swing.touchdowns[place] = time
                    swing.gap |= gap
        if lifting:
            self._swings.append(_Swing(pair, [None, None]))
        for leg in range(4):
            if contacts[leg]:
                self._last_contact[leg] = time
        return landing

    def _judge(self, swing: _Swing) -> Landing:
        middle = self._time if swing.middle is None else swing.middle
        front, back = (
            self._time if self._last_contact[leg] < middle else middle if time is None else time
            for time, leg in zip(swing.touchdowns, PAIRS[swing.pair], strict=True)
        )
        unseen = swing.touchdowns.count(None)
        touches = (
            swing.first_touches.get(leg, self._time if leg in swing.lifted else middle)
            for leg in PAIRS[swing.pair]
        )
        fall = sum(touches) / 2 - middle
        return Landing(swing.pair, front - back, unseen < 2 and not swing.gap, unseen == 0, fall)
