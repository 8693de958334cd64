"""One foot's way, in the body's level frame: with the ground, through the air, and down again."""

import math
from enum import Enum

from dog_model.state import Vector3
from omni_gait.trot.parameters.settings import TrotSettings


class TrotFootState(Enum):
    STANCE = "stance"
    SWING = "swing"
    PARKED = "parked"
    """In its place for standing. It skips its swings."""


class TrotFoot:
    def __init__(self, home: Vector3) -> None:
        self.x, self.y, _ = home
        self.bump = 0.0
        """How far above the ground's plane it stands or will land, m."""
        self.lift = 0.0
        """How far above that it swings, m."""
        self.step = TrotFootState.PARKED
        self.phase = 0.0
        """The share of the cycle since its lift-off was due."""
        self.homing = False
        """This swing ends in its place for standing."""
        self.awaits_ground = False
        """Its sensor has yet to tell of this step's landing."""
        self.seen_lifted = self.trusted = False
        """Its sensor has told of the air in this step, and of a landing in the last."""
        self.airborne = 0
        """Ticks since its sensor last told of the ground."""
        self._progress = self._first_bump = 0.0
        self._left = 1.0
        """The share of the step that is still to go."""

    def lift_off(self, homing: bool) -> None:
        self.step, self.homing = TrotFootState.SWING, homing
        self._progress, self._left, self._first_bump = 0.0, 1.0, self.bump
        self.trusted = self.seen_lifted and not self.awaits_ground
        self.awaits_ground, self.seen_lifted = True, False

    def swing(
        self, progress: float, foothold: Vector3, lift: float, rising: float, settings: TrotSettings
    ) -> None:
        """Closes on `foothold`, a point that moves with the ground, whose z is over the plane.

        So the foot leaves and lands at ground speed, whatever the command does meanwhile. For the
        share `rising` of its swing it only rises, which frees it from a riser that it has met.
        """
        before = self._progress
        self._progress = progress = 1.0 if progress > 1.0 else max(before, progress)
        travelled = _travelled(max(0.0, progress - rising) / (1 - rising), settings.ramp)
        left, self._left = self._left, min(self._left, 1 - travelled)
        share = 1 - self._left / left if left > 0 else 1.0
        self.x += share * (foothold[0] - self.x)
        self.y += share * (foothold[1] - self.y)
        share = min(1.0, 1.6 * progress)
        share *= share * (3 - 2 * share)
        self.bump = self._first_bump + share * (foothold[2] - self._first_bump)
        arc = math.sin(math.pi * progress)
        self.lift = lift * arc * (1 + settings.softness * (arc - 1))
        if progress == 1.0:
            self.step, self.lift = (
                TrotFootState.PARKED if self.homing else TrotFootState.STANCE,
                0.0,
            )

    def land(self, height: float, settings: TrotSettings) -> None:
        """Its sensor tells of ground at that `height` over the plane, m. An early swing ends."""
        self.awaits_ground = False
        if self.step is TrotFootState.SWING and not self.homing:
            self.bump = height if height > settings.contact_band else self.bump + self.lift
            self.step, self.lift = TrotFootState.STANCE, 0.0
        elif abs(miss := height - self.bump) > settings.contact_band:
            beyond = miss - math.copysign(settings.contact_band, miss)
            self.bump += settings.contact_yield * beyond


def _travelled(progress: float, ramp: float) -> float:
    """The share of a step covered by a foot that gains speed, cruises, and slows again."""
    if progress > 0.5:
        return 1 - _travelled(1 - progress, ramp)
    way = progress * progress / (2 * ramp) if progress < ramp else progress - ramp / 2
    return way / (1 - ramp)
