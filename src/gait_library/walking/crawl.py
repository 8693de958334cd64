"""The crawl: walks a `Motion`, one tick at a time, and corrects it by what the sensors report."""

import math
from collections.abc import Sequence
from enum import Enum

import numpy as np

from dog_model.arrays import Array
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.state import LONGEST_TICK, TICK, RobotState, wrap_angle
from gait_library.plan import Stance
from gait_library.settings import CrawlSettings
from gait_library.walking.motion import Motion, Swing
from gait_library.walking.support import Support

_DELAY = 0.03
"""From a command to its effect in the sensors, besides the servos' latency, s."""
_SMOOTHING = 0.03
"""The time constant of the filter on the body's error, s."""
_MAX_CORRECTION = 0.04
"""Of a foot's place. This and the following are m, m/s and s at size 1."""
_MAX_DODGE = 0.012
"""How far a swinging foot rises when the body sinks toward it. More would let the body tip on."""
_NEAR_FOOTHOLD = 0.015
"""A contact further from the foothold, sideways, is a stumble and not a landing."""
_LOWERING_SPEED = 0.2
_PROBE_SPEED = 0.07
"""Of a late foot. Any faster, it would tip the robot before its sensor told of the ground."""
_PROBE_DEPTH = 0.025
_PATIENCE = 0.05
_STOPPING = 0.2
_SQUARING = 0.02
"""Feet this near the usual stance end in exactly that, so that the trot can take over."""


class Phase(Enum):
    IDLE = "idle"
    WALKING = "walking"
    STRAYED = "strayed"
    """It stands on four feet, off its plan, and needs a new one."""
    ARRIVED = "arrived"


class Crawl:
    """States must be in the map frame. Unless it is walking, it holds its joints still."""

    def __init__(self, robot: Robot, settings: CrawlSettings | None = None) -> None:
        self.robot = robot
        self.settings = settings or CrawlSettings.sized(robot.size)
        self.phase = Phase.IDLE
        self.steps_done = 0
        self._joints: list[float] = []
        self._attitude = np.zeros(3)
        self._aloft: int | None = None
        self._delay = _DELAY + (0.0 if robot.actuator.ideal else robot.actuator.latency)

    def follow(self, motion: Motion) -> None:
        """Begin a motion, which must start from the robot's stance."""
        if self.phase is not Phase.STRAYED:
            self._joints = []  # Something else may have moved the robot since.
        self.phase, self.steps_done = Phase.WALKING, 0
        self._motion, self._clock = motion, 0.0
        self._last_time: float | None = None
        self._footholds = motion.feet.copy()
        self._corrections = np.zeros((4, 3))
        """What is added to each foot's planned place, in the map frame."""
        self._at_lift_off = np.zeros(3)
        self._error = np.zeros(6)
        self._rate = 1.0
        self._lifted: float | None = None
        """When the swinging foot lifted, by the clock."""
        self._probed = 0.0
        self._landed = False
        self._ending: Phase | None = None
        self._stopping: list[list[float]] = []

    def stop(self) -> None:
        """Finish the swing that is under way, then stand."""
        self._ending = Phase.IDLE

    def step(self, state: RobotState) -> list[float]:
        """Twelve joint commands, rad."""
        if not self._joints:
            self._joints, self._attitude = list(state.joints), np.array(state.rpy)
            self._support = Support(self.robot, self._joints)
        self._aloft = None
        if self.phase is Phase.WALKING:
            self._move(state)
        return self._support.command(self._joints, self._attitude.tolist(), self._aloft)

    def _move(self, state: RobotState) -> None:
        if self._last_time is None:
            self._last_time = state.time
            self._corrections = self._placed(self._joints, self._motion.body[0]) - self._footholds
        elapsed = min(max(state.time - self._last_time, 0.0), LONGEST_TICK)
        self._last_time = state.time
        if not self._stopping:
            self._joints = self._walk(state, elapsed)
        elif elapsed > 0.0:
            self._joints = self._stopping.pop()
            if not self._stopping:
                self.phase = self._ending or Phase.ARRIVED

    def _walk(self, state: RobotState, elapsed: float) -> list[float]:
        motion = self._motion
        if self._clock == 0.0 and self._put_down(state, elapsed):
            return self._solve(self._footholds + self._corrections, motion.body[0])
        self._advance(elapsed)
        body = motion.body_at(self._clock)
        self._attitude = body[3:]
        self._feed_back(state, body, elapsed)
        feet, between_swings = self._footholds.copy(), True
        if self.steps_done < len(motion.swings):
            swing = motion.swings[self.steps_done]
            if self._clock >= swing.times[0] and not (self._ending and self._lifted is None):
                feet[swing.leg], between_swings = self._swing(swing, state, body, elapsed)
                self._aloft = None if between_swings else swing.leg
        feet += self._corrections
        if between_swings and (self._ending or self._clock >= motion.duration):
            self._stopping = self._come_to_rest(feet, body)[::-1]
        return self._solve(feet, body)

    def _advance(self, elapsed: float) -> None:
        """The clock slows for a foot that is late, since the body is about to lean on it."""
        patience, overdue = _PATIENCE * math.sqrt(self.robot.size), 0.0
        if self._probed > 0.0:
            overdue = self._clock - self._motion.swings[self.steps_done].times[-1] - self._delay
        wanted = min(max(1 - overdue / patience, 0.0), 1.0)
        self._rate += (wanted - self._rate) * elapsed / (patience / 2 + elapsed)
        self._clock += self._rate * elapsed

    def _put_down(self, state: RobotState, elapsed: float) -> bool:
        """Lowers any foot that a stop has left in the air, and tells whether there is one."""
        size = self.robot.size
        raised = (self._corrections[:, 2] > _MAX_DODGE * size / 2) & ~np.array(state.contacts)
        self._corrections[raised, 2] -= _LOWERING_SPEED * math.sqrt(size) * elapsed
        return bool(raised.any())

    def _feed_back(self, state: RobotState, body: Array, elapsed: float) -> None:
        """Moves the feet along with the body's error, which pushes the body back."""
        error = np.array([*state.position, *state.rpy]) - self._motion.body_at(
            self._clock - self._delay
        )
        error[5] = wrap_angle(error[5])
        self._error += (error - self._error) * elapsed / (_SMOOTHING + elapsed)
        gains = np.repeat([self.settings.position_gain, self.settings.attitude_gain], 3)
        self._corrections += _displacement(self._footholds, body, elapsed * gains * self._error)
        limit = _MAX_CORRECTION * self.robot.size
        np.clip(self._corrections, -limit, limit, out=self._corrections)

    def _swing(
        self, swing: Swing, state: RobotState, body: Array, elapsed: float
    ) -> tuple[Array, bool]:
        """The swinging foot's planned place, and whether its step is over."""
        leg, size, foothold = swing.leg, self.robot.size, swing.path[-1]
        start, duration = swing.times[0], swing.times[-1] - swing.times[0]
        if self._lifted is None:  # A foot that had to wait hurries, and doesn't leap.
            self._lifted, self._at_lift_off = self._clock, self._corrections[leg].copy()
        share = min(
            (self._clock - self._lifted) / max(swing.times[-1] - self._lifted, duration / 2), 1.0
        )
        place = swing.at(start + share * duration)
        if not self._landed:
            # The foot goes to its place in the map, wherever the body is.
            dodge = -_displacement(place[None], body, self._error)[0]
            dodge[2] = min(dodge[2], _MAX_DODGE * size)
            self._corrections[leg] = dodge + max(1 - 2 * share, 0.0) * (self._at_lift_off - dodge)
            if share == 1.0:
                self._probed += _PROBE_SPEED * math.sqrt(size) * elapsed
                self._corrections[leg, 2] -= self._probed
            if share > 0.6 and state.contacts[leg]:
                seen = self._placed(state.joints, self._motion.body_at(self._clock - self._delay))[
                    leg
                ]
                if share == 1.0 or math.dist(place[:2], foothold[:2]) < _NEAR_FOOTHOLD * size:
                    self._corrections[leg, 2] = seen[2] - foothold[2]
                    self._landed = True
            self._landed |= self._probed > _PROBE_DEPTH * size
        if not self._landed:
            return place, False
        if share < 1.0:
            return np.append(place[:2], foothold[2]), False
        self._footholds[leg], self._probed, self._landed = foothold, 0.0, False
        self.steps_done += 1
        self._lifted = None
        if not self._ending and self._has_strayed(state):
            self._ending = Phase.STRAYED
        return foothold, True

    def _has_strayed(self, state: RobotState) -> bool:
        misses = Stance.measured(self.robot, state).feet - self._footholds
        return bool(np.linalg.norm(misses, axis=1).max() > self.settings.stray_distance)

    def _come_to_rest(self, feet: Array, body: Array) -> list[list[float]]:
        """The joint targets of the last few ticks."""
        size = self.robot.size
        ticks = round(_STOPPING * math.sqrt(size) / TICK)
        shares = np.arange(1, ticks + 1) / ticks
        local = (feet - body[:3]) @ rpy_matrix(*body[3:])
        if not self._ending and np.abs(local - self.robot.stance).max() < _SQUARING * size:
            return [self.robot.inverse(local + s * (self.robot.stance - local))[0] for s in shares]
        coast = (body - self._motion.body_at(self._clock - TICK)) * ticks / 3
        braking = [self._solve(feet, body + (1 - (1 - share) ** 3) * coast) for share in shares]
        return braking + ticks * braking[-1:]  # A new plan must not start from a rocking stance.

    def _solve(self, feet: Array, body: Array) -> list[float]:
        return self.robot.inverse(((feet - body[:3]) @ rpy_matrix(*body[3:])).tolist())[0]

    def _placed(self, joints: Sequence[float], body: Array) -> Array:
        return np.asarray(np.array(self.robot.feet(joints)) @ rpy_matrix(*body[3:]).T + body[:3])


def _displacement(points: Array, body: Array, error: Array) -> Array:
    """How far a small error of the body's pose moves points that are fixed to it."""
    moved = rpy_matrix(*(body[3:] + error[3:])) @ rpy_matrix(*body[3:]).T
    arms = points - body[:3]
    return np.asarray(error[:3] + arms @ moved.T - arms)
