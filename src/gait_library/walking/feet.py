"""The four feet of a walk: standing ones push the body back onto its path, and swinging ones go
to their places in the map, wherever the body is."""

import math
from collections.abc import Sequence
from typing import Self

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState
from gait_library.settings import CrawlSettings
from gait_library.walking.body import Body
from gait_library.walking.delay import Delay
from gait_library.walking.foot import Foot, FootState, Touch
from gait_library.walking.support import Posture

_MAX_CORRECTION = 0.04
"""Of a foot's place. This and the following are m and m/s at size 1."""
_MAX_DODGE = 0.012
"""How far a swinging foot rises when the body tips toward it. More would let the body tip on."""
_LOWERING_SPEED = 0.2
_LEVEL, _SEEKING_DEPTH = 0.002, 0.02
"""A standing foot without contact reaches down this far, unless the body has lifted it more."""
_SNAG = 1.3
"""A foot that lands this many stray distances off has caught."""
_SLIP_SMOOTHING, _BOUNCE = 0.04, 0.025
"""A time constant; and the longest that a standing foot leaves the ground by a mere bounce, s."""


class Feet:
    def __init__(self, robot: Robot, body: Body, places: Array, held: Array) -> None:
        """They stand at `places` in the map, and are commanded to `held` in the body's frame."""
        corrections = _in_map(held, body.pose) - places
        self._feet = [Foot(*pair, robot.size) for pair in zip(places, corrections, strict=True)]
        for foot in self._feet:
            foot.expect_height(foot.correction[2] - corrections[:, 2].mean())
        self.landings = 0
        self.snagged = False
        """A foot has caught on something, and stands far from its place."""
        self._robot, self._body = robot, body
        self._given = np.zeros(3)
        """How far the legs have given way to the body's error, or ducked, in the map frame."""
        self._sought, self._untouched = [0.0] * 4, [0.0] * 4
        """How far each has reached down in this stance; and for how long it has hung, s."""

    @classmethod
    def in_mid_stride(
        cls, robot: Robot, body: Body, heights: Array, joints: Sequence[float], pose: Array
    ) -> Self:
        """At `joints` of a body at `pose`, on ground that holds their centres at `heights`."""
        places = _in_map(np.array(robot.feet(joints)), pose)
        places[:, 2] = heights
        return cls(robot, body, places, _in_body(places, body.pose))

    def __getitem__(self, leg: int) -> Foot:
        return self._feet[leg]

    def legs_in(self, *states: FootState) -> list[int]:
        return [leg for leg, foot in enumerate(self._feet) if foot.state in states]

    @property
    def hanging(self) -> list[int]:
        """The legs that should stand, but have lost the ground."""
        return [leg for leg, time in enumerate(self._untouched) if time > _BOUNCE]

    def posture(self) -> Posture:
        body, places = self._body, np.array([foot.place for foot in self._feet])
        corrected = places + [foot.correction for foot in self._feet] - self._given
        planned, pose = _in_body(places, body.pose), body.pose + body.error
        places[:, :2] += [foot.slip for foot in self._feet]
        return Posture(planned, _in_body(corrected, body.pose), _in_body(places, pose), pose[3:])

    def put_down(self, contacts: Sequence[bool], elapsed: float) -> bool:
        """Lowers any foot that a stop has left in the air, and tells whether there is one."""
        size, raised = self._robot.size, False
        for foot, touching in zip(self._feet, contacts, strict=True):
            if foot.correction[2] > _MAX_DODGE * size / 2 and not touching:
                foot.correction[2] -= _LOWERING_SPEED * math.sqrt(size) * elapsed
                foot.height_error, raised = 0.0, True
        return raised

    def move(
        self, state: RobotState, delay: Delay, settings: CrawlSettings, elapsed: float
    ) -> None:
        robot, body, limit = self._robot, self._body, _MAX_CORRECTION * self._robot.size
        places = np.array([foot.place for foot in self._feet])
        gains = np.repeat([settings.position_gain, settings.attitude_gain], (2, 4))
        pushes = body.displacement(places, elapsed * gains * (body.error - body.aim))
        # A round foot rolls on as its leg turns over it.
        pushes[:, :2] += elapsed * body.velocity[:2] * robot.foot_radius / robot.hip_height
        self._given[:2], self._given[2] = settings.give * body.error[:2], body.aim[2]
        moved = body.displacement(places, body.error)
        dodges = self._given - moved
        dodges[:, 2] = np.minimum(dodges[:, 2], _MAX_DODGE * robot.size + max(-body.error[2], 0.0))
        measured = np.array(robot.feet(state.joints))
        sensed = _in_map(measured, body.sensed_pose)
        for leg, foot in enumerate(self._feet):
            foot.overdue += elapsed
            standing, touch = foot.state is FootState.STANCE, None
            hangs = standing and not state.contacts[leg]
            self._untouched[leg] = self._untouched[leg] + elapsed if hangs else 0.0
            if standing and state.contacts[leg]:
                slip = sensed[leg, :2] + moved[leg, :2] - foot.place[:2]
                foot.slip += (slip - foot.slip) * elapsed / (_SLIP_SMOOTHING + elapsed)
            elif standing:
                # Drawing it up would right nothing, and leave it hanging when the body comes back.
                seeking = self._seek(leg, moved[leg, 2], settings.seek_speed * elapsed)
                pushes[leg, 2] = min(pushes[leg, 2], 0.0) - seeking
            elif state.contacts[leg]:
                lag = math.dist(measured[leg], robot.feet(delay.answered)[leg])
                touch = Touch(sensed[leg, 2], lag)
            foot.correction = (foot.correction + pushes[leg]).clip(-limit, limit)
            if not standing:
                bearing = foot.overdue > delay.ticks * TICK / 2
                foot.advance(elapsed, None if bearing else dodges[leg], touch, settings)
                if foot.state is FootState.STANCE:
                    self._land(leg, sensed[leg, :2], settings)

    def _seek(self, leg: int, raised: float, step: float) -> float:
        size = self._robot.size
        if raised > _LEVEL * size or self._sought[leg] > _SEEKING_DEPTH * size:
            return 0.0
        self._sought[leg] += step
        return step

    def _land(self, leg: int, sensed: Array, settings: CrawlSettings) -> None:
        """A foot that has caught stays where it is, since its servos would stall against that."""
        foot, self._sought[leg] = self._feet[leg], 0.0
        self.landings += 1
        miss = sensed + self._body.error[:2] - foot.place[:2]
        if math.hypot(*miss) > _SNAG * settings.stray_distance:
            foot.place[:2] += sensed + self._given[:2] - foot.place[:2] - foot.correction[:2]
            self.snagged = True


def _in_map(feet: Array, body: Array) -> Array:
    return np.asarray(feet @ rpy_matrix(*body[3:]).T + body[:3])


def _in_body(feet: Array, body: Array) -> Array:
    return np.asarray((feet - body[:3]) @ rpy_matrix(*body[3:]))
