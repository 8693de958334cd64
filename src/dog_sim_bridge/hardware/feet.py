"""Notices foot sensors that are stuck or swapped, by what the joints say of the steps.

Four feet on the ground lie in one plane however the body leans. A step lifts one diagonal pair out
of it, so the difference between the pairs' heights tells when each should be in the air.
"""

from collections.abc import Sequence

from dog_model.robot import Robot
from dog_model.state import TICK

_PAIR = (1, -1, -1, 1)
"""The sign of the height difference while each foot is lifted."""
_LEAST_LIFT = 0.015
"""In leg lengths."""
_SETTLING = 0.5
"""The time constant with which uneven ground is taken out of the difference, s."""
_STUCK_AFTER = 14
"""Changes of the lifted pair while a foot's contact never changes: more than three crawl cycles."""
_EVIDENCE = 60
"""The ticks in the air over which a foot's agreement with the joints is averaged."""
_CONTRARY = -0.15
"""An agreement lies between -1 and 1."""


class FootMonitor:
    def __init__(self, robot: Robot) -> None:
        self._robot = robot
        self._last: Sequence[bool] = [True] * 4
        self._ground: float | None = None
        self._lifted_pair = 0
        self._missed_steps = [0] * 4
        self._agreements = [0.0] * 4
        self._since_step = 0.0

    @property
    def stuck(self) -> list[int]:
        return [leg for leg, missed in enumerate(self._missed_steps) if missed >= _STUCK_AFTER]

    @property
    def swapped(self) -> list[int]:
        """The feet that report the air while they stand."""
        contrary = [leg for leg, agreement in enumerate(self._agreements) if agreement < _CONTRARY]
        return contrary if len(contrary) > 1 else []

    def update(self, joints: Sequence[float], contacts: Sequence[bool], crawling: bool) -> None:
        """Call once a tick. A crawl's uneven footholds would read as swapped feet."""
        pair = self._pair_in_the_air(joints)
        stepped = pair not in (0, self._lifted_pair)
        self._lifted_pair = pair or self._lifted_pair
        self._since_step = 0.0 if stepped else self._since_step + TICK
        stands = any(contacts)  # In the air, every foot would seem to be wrong half the time.
        for leg, (now, before) in enumerate(zip(contacts, self._last, strict=True)):
            self._missed_steps[leg] = 0 if now != before else self._missed_steps[leg] + stepped
            if pair and stands and not (now or crawling) and self._since_step < _SETTLING:
                self._agreements[leg] += (pair * _PAIR[leg] - self._agreements[leg]) / _EVIDENCE
        self._last = contacts

    def _pair_in_the_air(self, joints: Sequence[float]) -> int:
        """As in `_PAIR`, or 0 for neither."""
        feet = self._robot.feet(joints)
        difference = sum(sign * z for sign, (_, _, z) in zip(_PAIR, feet, strict=True)) / 2
        ground = difference if self._ground is None else self._ground
        self._ground = ground + (difference - ground) * TICK / _SETTLING
        least = _LEAST_LIFT * self._robot.leg_length
        return (difference > ground + least) - (difference < ground - least)
