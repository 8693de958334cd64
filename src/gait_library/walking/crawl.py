"""Walks a `Motion`, one tick at a time, and corrects it by what the sensors report."""

import math
from enum import Enum

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.state import LONGEST_TICK, TICK, RobotState
from gait_library.plan import Stance
from gait_library.settings import CrawlSettings
from gait_library.walking.body import Body
from gait_library.walking.delay import Delay
from gait_library.walking.foot import MAX_DODGE, Foot, FootState
from gait_library.walking.motion import Motion
from gait_library.walking.support import Posture, Support

_MAX_CORRECTION = 0.04
"""Of a foot's place. This and the following are m, m/s and s at size 1."""
_LOWERING_SPEED = 0.2
_WAITING = 0.05
"""The body has stopped by the time that a foot is this late."""
_SETTLING = 0.2
_SQUARING = 0.02
"""Feet this near the usual stance end in exactly that, so that the trot can take over."""
_SNAG = 1.3
"""A foot that lands this many stray distances off has caught, and no other may lift."""
_LURCH = 0.2
"""A body that is tilted this far off its path, rad, has strayed."""


class CrawlState(Enum):
    STANDING = "standing"
    WALKING = "walking"
    SETTLING = "settling"
    """Its steps are done, and the commands come to rest."""


class Crawl:
    """Crawls, and trots on planned footholds. States must be in the map frame.

    While it stands, it holds its joints still.
    """

    def __init__(self, robot: Robot, settings: CrawlSettings | None = None) -> None:
        self.robot = robot
        self.settings = settings or CrawlSettings.of(robot)
        self.state = CrawlState.STANDING
        self.steps_done = self.beats_begun = 0
        """Since it last set off."""
        self.clock = 0.0
        """The motion's time, s."""
        self.stopping = self.strayed = False
        """Its motion was cut short; and that was because a foot or the body was off its place."""
        self.planted: list[int] = []
        """In one tick of each beat, the legs that carry it; else empty."""
        self._delay = Delay(robot)
        self._posture: Posture | None = None
        self._command: list[float] = []
        self._last_time: float | None = None

    def follow(self, motion: Motion) -> None:
        """Sets off on a motion, which must start from the robot's stance."""
        self.state, self.motion, self.clock = CrawlState.WALKING, motion, 0.0
        self.steps_done = self.beats_begun = 0
        self.stopping = self.strayed = False
        self._body, self._pace = Body(self.robot, motion), 1.0
        self._feet: list[Foot] = []
        self._given = np.zeros(3)
        """How far the legs have given way to the body's error, in the map frame."""
        self._check_time = math.inf

    def go_on(self, motion: Motion) -> None:
        """Passes to a motion that shares every beat begun so far."""
        self._body.switch(motion, self.clock)
        self.motion = motion

    def stop(self, after: int | None = None) -> None:
        """Stands as soon as it can brake; or at the latest after that many beats."""
        if self.state is not CrawlState.WALKING or (self.stopping and after is None):
            return
        self.stopping, begun = True, self.beats_begun
        count = self.motion.stopping_beat(begun) if after is None else max(begun, after)
        if count < self.motion.count:
            self.go_on(self.motion.ended(count))
            if count and (after is None or count == begun):  # Only four feet can brake the body.
                self._body.switch(self.motion, self.motion.beat(count - 1).end)

    def afresh(self) -> "Crawl":
        """One that will hold the joints where it finds them, and knows the servos' delay."""
        crawl = Crawl(self.robot, self.settings)
        crawl._delay = self._delay
        return crawl

    @property
    def bearing(self) -> list[int]:
        """The legs that the sensors should show standing firmly, while it walks."""
        if self.state is not CrawlState.WALKING:
            return []
        landed = self.clock - self._delay.ticks * TICK - self.settings.handover
        return [
            leg for leg in self._legs_in(FootState.STANCE) if self._feet[leg].touchdown < landed
        ]

    def step(self, state: RobotState) -> list[float]:
        """Twelve joint commands, rad."""
        last, self._last_time, self.planted = self._last_time, state.time, []
        elapsed = TICK if last is None else min(state.time - last, LONGEST_TICK)
        if elapsed <= 0.0:
            return self._command
        if self._posture is None:
            feet = np.array(self.robot.feet(state.joints))
            self._posture = Posture(feet, feet, feet, np.array(state.rpy))
            self._support = Support(self.robot, self.settings, feet)
        acceleration, loads, swinging = np.zeros(6), [1.0] * 4, []
        if self.state is CrawlState.WALKING:
            self._posture = self._walk(state, self._posture, elapsed)
            acceleration, loads = self._body.wanted_acceleration(self.settings), self._loads()
            swinging = self._legs_in(FootState.SWING)
        elif self.state is CrawlState.SETTLING:
            self._posture = self._settle(self._posture, elapsed)
        self._command = self._support.command(self._posture, acceleration, loads, elapsed)
        self._delay.update(self._support.joints, state.joints, swinging)
        return self._command

    def _walk(self, state: RobotState, held: Posture, elapsed: float) -> Posture:
        body = self._body
        if not self._feet:
            corrections = _in_map(held.corrected, body.pose) - self.motion.feet
            size = self.robot.size
            self._feet = [
                Foot(*pair, size) for pair in zip(self.motion.feet, corrections, strict=True)
            ]
            self._support.restart(self.settings, _in_body(self.motion.feet, body.pose))
        if self.clock > 0.0 or not self._put_down(state, elapsed):
            self._advance_clock(elapsed)
            body.advance(self.clock, self._pace, elapsed)
            body.measure(state, self._delay.ticks, elapsed)
            self._lift()
            self._move_feet(state, elapsed)
        if self.clock >= self._check_time:
            self._check_time, self.planted = math.inf, self._legs_in(FootState.STANCE)
            self._support.feel_sag(state.joints, self.planted)
        if not self.stopping and self._has_strayed(state):
            self.strayed = True
            self.stop()
        if self.clock >= self.motion.end and len(self._legs_in(FootState.STANCE)) == 4:
            self.state, self._settled = CrawlState.SETTLING, 0.0
        places, pose = np.array([foot.place for foot in self._feet]), body.pose + body.error
        corrected = places + [foot.correction for foot in self._feet] - self._given
        planned, actual = _in_body(places, body.pose), _in_body(places, pose)
        return Posture(planned, _in_body(corrected, body.pose), actual, pose[3:])

    def _legs_in(self, *states: FootState) -> list[int]:
        return [leg for leg, foot in enumerate(self._feet) if foot.state in states]

    @property
    def _trots_next(self) -> bool:
        """A trot lives on the body's momentum, so it can't wait for a foot."""
        return self.beats_begun < self.motion.count and self.motion.beat(self.beats_begun).trots

    @property
    def _overdue(self) -> float:
        """For how long the body should have waited for a foot's sensor to tell of a landing, s."""
        due = [foot.touchdown for foot in self._feet if foot.state is FootState.PROBING]
        if self._trots_next:
            due = [time for time in due if time < self.motion.beat(self.beats_begun - 1).start]
        return self.clock - min(due, default=math.inf) - (self._delay.ticks + 1) * TICK

    def _advance_clock(self, elapsed: float) -> None:
        """The clock slows for a foot that is late, since the body is about to lean on it."""
        waiting = _WAITING * math.sqrt(self.robot.size)
        wanted = min(max(1 - self._overdue / waiting, 0.0), 1.0)
        self._pace += (wanted - self._pace) * elapsed / (waiting / 2 + elapsed)
        self.clock += self._pace * elapsed

    def _put_down(self, state: RobotState, elapsed: float) -> bool:
        """Lowers any foot that a stop has left in the air, and tells whether there is one."""
        size, raised = self.robot.size, False
        for foot, touching in zip(self._feet, state.contacts, strict=True):
            if foot.correction[2] > MAX_DODGE * size / 2 and not touching:
                foot.correction[2] -= _LOWERING_SPEED * math.sqrt(size) * elapsed
                raised = True
        return raised

    def _lift(self) -> None:
        if self.beats_begun == self.motion.count:
            return
        beat = self.motion.beat(self.beats_begun)
        ready = self._legs_in(FootState.STANCE, *[FootState.PROBING] * beat.trots)
        if self.clock >= beat.start and len(ready) == 4:
            self.beats_begun += 1
            self._check_time = self.clock + 0.7 * beat.duration
            for swing in beat.swings:
                self.steps_done += self._feet[swing.leg].state is FootState.PROBING
                self._feet[swing.leg].lift(swing, self.clock, beat.end)

    def _move_feet(self, state: RobotState, elapsed: float) -> None:
        """Standing feet move with the body's error, which pushes the body back. Swinging feet go
        to their places in the map, wherever the body is."""
        robot, body, settings = self.robot, self._body, self.settings
        places, limit = np.array([foot.place for foot in self._feet]), _MAX_CORRECTION * robot.size
        gains = np.repeat([settings.position_gain, settings.attitude_gain], (2, 4))
        pushes = body.displacement(places, elapsed * gains * body.error)
        # A round foot rolls on as its leg turns over it.
        pushes[:, :2] += elapsed * body.velocity[:2] * robot.foot_radius / robot.hip_height
        self._given[:2] = settings.give * body.error[:2]
        dodges = self._given - body.displacement(places, body.error)
        highest = MAX_DODGE * robot.size + max(-body.error[2], 0.0)
        dodges[:, 2] = np.minimum(dodges[:, 2], highest)
        sensed = _in_map(np.array(robot.feet(state.joints)), body.sensed_pose)
        stepping = self._legs_in(FootState.SWING, FootState.EARLY, FootState.PROBING)
        for leg, foot in enumerate(self._feet):
            foot.correction = (foot.correction + pushes[leg]).clip(-limit, limit)
            if leg in stepping:
                ground = sensed[leg, 2] if state.contacts[leg] else None
                bearing = self.clock > foot.touchdown + self._delay.ticks * TICK / 2
                foot.advance(
                    self.clock, elapsed, None if bearing else dodges[leg], ground, settings.righting
                )
                self.steps_done += foot.state is FootState.STANCE
                if foot.state is FootState.STANCE:
                    self._check_landing(foot, sensed[leg, :2])

    def _check_landing(self, foot: Foot, sensed: Array) -> None:
        """A foot that has caught stays where it is, since its servos would stall against that."""
        miss = sensed + self._body.error[:2] - foot.place[:2]
        if math.hypot(*miss) > _SNAG * self.settings.stray_distance:
            foot.place[:2] += sensed + self._given[:2] - foot.place[:2] - foot.correction[:2]
            self.strayed = True
            self.stop(after=self.beats_begun)

    def _loads(self) -> list[float]:
        """The share of a full load that each foot may bear."""
        handover, preload = self.settings.handover, self.settings.preload
        loads = [(self.clock - foot.touchdown) / handover + preload for foot in self._feet]
        if self.beats_begun < self.motion.count and self._overdue < 0.0:
            beat = self.motion.beat(self.beats_begun)
            for swing in beat.swings:
                loads[swing.leg] = min(loads[swing.leg], (beat.start - self.clock) / handover)
        return [min(max(load, 0.0), 1.0) for load in loads]

    def _has_strayed(self, state: RobotState) -> bool:
        x, y, _, roll, pitch, _ = self._body.error.tolist()
        misses = [math.hypot(x, y)]
        if self.planted:
            feet = Stance.measured(self.robot, state).feet
            misses += [math.dist(feet[leg], self._feet[leg].place) for leg in self.planted]
        return math.hypot(roll, pitch) > _LURCH or max(misses) > self.settings.stray_distance

    def _settle(self, held: Posture, elapsed: float) -> Posture:
        """A new plan must not start from a rocking stance."""
        left = _SETTLING * math.sqrt(self.robot.size) - self._settled
        self._settled += elapsed
        if elapsed >= left:
            self.state = CrawlState.STANDING
        stance, share = np.array(self.robot.stance), min(elapsed / left, 1.0)
        if self.stopping or np.abs(stance - held.corrected).max() > _SQUARING * self.robot.size:
            return held
        planned, corrected, actual = (feet + share * (stance - feet) for feet in held[:3])
        return Posture(planned, corrected, actual, held.rpy)


def _in_map(feet: Array, body: Array) -> Array:
    return np.asarray(feet @ rpy_matrix(*body[3:]).T + body[:3])


def _in_body(feet: Array, body: Array) -> Array:
    return np.asarray((feet - body[:3]) @ rpy_matrix(*body[3:]))
