"""What the trot learns of the ground from its feet's contacts and its legs' angles."""

import math

from dog_model.description.kinematics import leg_fk
from dog_model.robot import Robot
from dog_model.state import RobotState, Vector3, clamp
from omni_gait.gait import PAIRS
from omni_gait.trot.body import BodyError
from omni_gait.trot.carriage import WARP_SIGNS, Carriage
from omni_gait.trot.foot import TrotFoot
from omni_gait.trot.ground import GroundPlane
from omni_gait.trot.parameters.settings import TrotSettings
from omni_gait.trot.schedule import Schedule

_EARLIEST_LANDING = 0.58
"""A contact before this share of a swing is a scrape."""
_PROBE_WAIT = 0.012
"""A foot that is this late, s at size 1, reaches down."""
_DEEPEST_PROBE, _MOST_BUMP = 0.22, 0.3
"""In leg lengths."""
_CHATTER = 3
"""Ticks without contact, after which a foot is no longer taken to be on the ground."""


class ContactHandler:
    """A `delay`, s, is that by which the sensors lag behind the schedule."""

    def __init__(
        self,
        robot: Robot,
        feet: list[TrotFoot],
        schedule: Schedule,
        ground: GroundPlane,
        carriage: Carriage,
    ) -> None:
        self._robot, self._feet, self._schedule = robot, feet, schedule
        self._ground, self._carriage = ground, carriage
        self._probe_wait = _PROBE_WAIT * math.sqrt(robot.size)
        self._felt_pair = 0

    def feel_landings(
        self,
        state: RobotState,
        error: BodyError,
        warp: float,
        delay: float,
        settings: TrotSettings,
        elapsed: float,
    ) -> None:
        """An early foot stops where it met the ground, and a late one reaches down for it."""
        period, length = self._schedule.period, self._robot.leg_length
        swing_time = (1 - self._schedule.duty) * period
        for leg, foot in enumerate(self._feet):
            foot.airborne = 0 if state.contacts[leg] else foot.airborne + 1
            if not foot.awaits_ground:
                continue
            aloft = foot.phase * period - delay
            if not state.contacts[leg]:
                foot.seen_lifted = True
                late = aloft - swing_time > self._probe_wait
                if late and foot.trusted and foot.bump > -_DEEPEST_PROBE * length:
                    foot.bump -= settings.probe_speed * elapsed
            elif foot.seen_lifted and aloft > _EARLIEST_LANDING * swing_time:
                x, y, z = self._measured_foot(state, leg)
                height = z - self._carriage.plane_height(x, y) - WARP_SIGNS[leg] * warp
                # A foot that is early because the body has tipped may go on, and right it.
                raised = error.roll * y - error.pitch * x
                foot.land(clamp(height + settings.righting * raised, _MOST_BUMP * length), settings)
                self._ground.feel_landing(leg, height + raised, settings)

    def feel_stance(
        self, state: RobotState, error: BodyError, delay: float, settings: TrotSettings
    ) -> float | None:
        """Once for each pair, in the middle of its stance. Gives its legs' sag then, m."""
        schedule, carriage = self._schedule, self._carriage
        sensed = schedule.phase - delay / schedule.period
        before, self._felt_pair = self._felt_pair, int(2 * ((sensed - 1 + schedule.duty / 2) % 1.0))
        legs = PAIRS[self._felt_pair % 2]
        if before == self._felt_pair or max(self._feet[leg].airborne for leg in legs) > _CHATTER:
            return None
        feet, sag = [], 0.0
        for leg in legs:
            x, y, z = self._measured_foot(state, leg)
            sag += (z - self._feet[leg].bump - carriage.plane_height(x, y)) / 2
            feet.append((x, y, z + error.roll * y - error.pitch * x))
        if not math.isfinite(sag):
            return None
        self._ground.feel_stance(feet[0], feet[1], sag, settings)
        return sag + carriage.crouch * self._ground.sag

    def _measured_foot(self, state: RobotState, leg: int) -> Vector3:
        first, second, knee = state.joints[3 * leg : 3 * leg + 3]
        return self._carriage.to_level(leg_fk(self._robot.legs[leg], (first, second, knee)))
