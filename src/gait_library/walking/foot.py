"""One foot's step: through the air to its place in the map, and down until it feels the ground."""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.state import clamp
from gait_library.settings import CrawlSettings
from gait_library.walking.swing import Swing

_NEAR_FOOTHOLD = 0.015
"""A contact further from the foothold, sideways, is a stumble and not a landing.
This and the following are m and m/s at size 1."""
_PROBE_DEPTH = 0.025
_RISING_SPEED, _SINKING_SPEED, _MOST_RISE = 0.3, 0.25, 0.025
"""Of a foot that has stumbled or grazed the ground, off its path and back onto it."""
_MOST_SURPRISE, _HEIGHT_LEARNING = 0.006, 0.5
"""The most that one landing tells of the leg's height error, and the share that is believed."""
_EARLIEST_STUMBLE, _EARLIEST_LANDING = 0.35, 0.6
"""Shares of the swing's time. Before the first, the sensor may still tell of the last stance."""
_BOUNCE = 2
"""Ticks without contact, after which a foot has only grazed the ground."""


class FootState(Enum):
    STANCE = "stance"
    SWING = "swing"
    EARLY = "early"
    """It has met the ground before the end of its swing, and stays at that height."""
    PROBING = "probing"
    """Its swing is over, and it reaches down."""


class Touch(NamedTuple):
    """What the sensors tell of a foot that is in contact."""

    height: float
    lag: float
    """How far it is from where it was told to be."""


class Foot:
    """Places are in the map frame, m."""

    def __init__(self, place: Array, correction: Array, size: float) -> None:
        self.state = FootState.STANCE
        self.place = place
        """As planned."""
        self.correction = correction
        """What is added to that."""
        self.slip = np.zeros(2)
        """Where it is measured to stand, from its place."""
        self.overdue = math.inf
        """Since its latest swing was due to end, s."""
        self.height_error = 0.0
        """By how much it tends to land higher than planned, as a joint's zero error makes it."""
        self._size = size

    def expect_height(self, error: float, share: float = 1.0) -> None:
        self.height_error += share * clamp(error - self.height_error, _MOST_SURPRISE * self._size)

    def lift(self, swing: Swing) -> None:
        self.state, self._swing, self.overdue = FootState.SWING, swing, -swing.duration
        self._off_path, self._first_correction = self.place - swing.path[0], self.correction
        self._probed = self._rise = self._dodged = self._free_correction = 0.0
        self._bounced = 0
        self.slip = np.zeros(2)

    def advance(
        self, elapsed: float, dodge: Array | None, touch: Touch | None, settings: CrawlSettings
    ) -> None:
        """While it is not in stance. `dodge` undoes the body's error."""
        share, height = min(1 + self.overdue / self._swing.duration, 1.0), self.place[2]
        fading = math.cos(math.pi * min(share, 0.5)) ** 2
        self.place = self._swing.at(share) + fading * self._off_path
        if self.state is FootState.EARLY:
            self._hold(height, touch)
        if self.state is not FootState.EARLY:
            if dodge is not None:
                self._dodged = dodge[2]
                dodge[2] += self.height_error - share**4 * settings.righting * self._dodged
                self.correction = dodge + fading * (self._first_correction - dodge)
            self._fly(share, elapsed, touch, settings)
        if self.state is FootState.EARLY and share == 1.0:
            self.state = FootState.STANCE
            found = self._ground - self._swing.foothold[2] - self._dodged
            self.expect_height(found, _HEIGHT_LEARNING)

    def _hold(self, height: float, touch: Touch | None) -> None:
        """If it has slid off what it met, it goes on down from there."""
        self._bounced = 0 if touch else self._bounced + 1
        if self._bounced < _BOUNCE:
            self.place[2] = height
            return
        self._rise = max(height + self.correction[2] - self.place[2] - self._free_correction, 0.0)
        self.state, self.correction[2] = FootState.SWING, self._free_correction

    def _fly(
        self, share: float, elapsed: float, touch: Touch | None, settings: CrawlSettings
    ) -> None:
        size = self._size
        near = math.dist(self.place[:2], self._swing.foothold[:2]) < _NEAR_FOOTHOLD * size
        lands = touch and (share == 1.0 or (near and touch.lag < settings.stumble_distance))
        stumbles = touch and not lands and share > _EARLIEST_STUMBLE
        speed = (_RISING_SPEED if stumbles else -_SINKING_SPEED) * math.sqrt(size)
        self._rise = min(max(self._rise + speed * elapsed, 0.0), _MOST_RISE * size)
        self.place[2] += self._rise
        if touch and lands and share > _EARLIEST_LANDING:
            self.state, self._ground, self._bounced = FootState.EARLY, touch.height, 0
            self._free_correction = self.correction[2]
            self.correction[2] = touch.height - self.place[2] - settings.righting * self._dodged
        elif share == 1.0:
            self._probed += settings.probe_speed * elapsed
            self.correction[2] -= settings.probe_speed * elapsed
            deepest = self._probed > _PROBE_DEPTH * size
            self.state = FootState.STANCE if deepest else FootState.PROBING
