"""Notices a foot sensor that is stuck."""

from collections.abc import Sequence

_STUCK_AFTER = 6
"""How many steps its partner takes while a foot's contact never changes."""
_LEAST_TICKS = 3
"""A shorter lift is chatter, not a step."""


class StuckFeet:
    """In a trot, diagonal feet land together, so each is checked against its partner."""

    def __init__(self) -> None:
        self._last: Sequence[bool] = [True] * 4
        self._lifted_ticks = [0] * 4
        self._missed_steps = [0] * 4

    @property
    def stuck(self) -> list[int]:
        return [leg for leg, missed in enumerate(self._missed_steps) if missed >= _STUCK_AFTER]

    def update(self, contacts: Sequence[bool]) -> None:
        for leg, (now, before) in enumerate(zip(contacts, self._last, strict=True)):
            if now != before:
                self._missed_steps[leg] = 0
                self._missed_steps[3 - leg] += self._lifted_ticks[leg] >= _LEAST_TICKS
            self._lifted_ticks[leg] = 0 if now else self._lifted_ticks[leg] + 1
        self._last = contacts
