"""One foot's step: through the air to its place in the map, and down until it feels the ground."""

import math
from enum import Enum

from dog_model.geometry.arrays import Array
from gait_library.walking.swing import Swing

MAX_DODGE = 0.012
"""How far a swinging foot rises when the body tips toward it. More would let the body tip on.
This and the following are m and m/s at size 1."""
_NEAR_FOOTHOLD = 0.015
"""A contact further from the foothold, sideways, is a stumble and not a landing."""
_PROBE_SPEED = 0.07
"""Of a late foot. Any faster, it would tip the robot before its sensor told of the ground."""
_PROBE_DEPTH = 0.025
_EARLIEST_LANDING, _MOST_HURRY = 0.6, 0.8
"""Shares of the swing's time."""


class FootState(Enum):
    STANCE = "stance"
    SWING = "swing"
    EARLY = "early"
    """It has met the ground before the end of its swing, and stays at that height."""
    PROBING = "probing"
    """Its swing is over, and it reaches down."""


class Foot:
    """Places are in the map frame, m, and times by the motion's clock, s."""

    def __init__(self, place: Array, correction: Array, size: float) -> None:
        self.state = FootState.STANCE
        self.place = place
        """As planned."""
        self.correction = correction
        """What is added to that."""
        self.touchdown = -math.inf
        """When its latest swing is due to end."""
        self._size = size

    def lift(self, swing: Swing, clock: float, touchdown: float) -> None:
        """A foot that had to wait hurries, and doesn't leap."""
        self.state, self._swing, self._lifted = FootState.SWING, swing, clock
        self.touchdown = max(touchdown, clock + _MOST_HURRY * swing.duration)
        self._off_path, self._first_correction = self.place - swing.path[0], self.correction
        self._probed = self._push = 0.0

    def advance(
        self,
        clock: float,
        elapsed: float,
        dodge: Array | None,
        ground: float | None,
        righting: float,
    ) -> None:
        """`dodge` undoes the body's error. `ground` is the foot's height, if it feels contact."""
        size, height = self._size, self.place[2]
        share = min((clock - self._lifted) / (self.touchdown - self._lifted), 1.0)
        fading = math.cos(math.pi * min(share, 0.5)) ** 2
        self.place = self._swing.at(share) + fading * self._off_path
        if self.state is FootState.EARLY:
            self.place[2] = height
        else:
            if dodge is not None:
                self._push = righting * dodge[2]
                dodge[2] -= share**4 * self._push
                self.correction = dodge + fading * (self._first_correction - dodge)
            if share == 1.0:
                self._probe(elapsed)
            near = math.dist(self.place[:2], self._swing.foothold[:2]) < _NEAR_FOOTHOLD * size
            if ground is not None and share > _EARLIEST_LANDING and near:
                self.state, self.correction[2] = (
                    FootState.EARLY,
                    ground - self.place[2] - self._push,
                )
        if self.state is FootState.EARLY and share == 1.0:
            self.state = FootState.STANCE

    def _probe(self, elapsed: float) -> None:
        step = _PROBE_SPEED * math.sqrt(self._size) * elapsed
        self._probed += step
        self.correction[2] -= step
        deepest = self._probed > _PROBE_DEPTH * self._size
        self.state = FootState.STANCE if deepest else FootState.PROBING
