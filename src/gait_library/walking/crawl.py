"""Walks a `Motion`, one tick at a time, and corrects it by what the sensors report."""

import math
from collections.abc import Sequence
from enum import Enum

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.robot import Robot
from dog_model.state import LONGEST_TICK, TICK, RobotState
from gait_library.settings import CrawlSettings
from gait_library.walking.balance import Balance
from gait_library.walking.beats import Beat, diagonal_of
from gait_library.walking.body import Body
from gait_library.walking.delay import Delay
from gait_library.walking.feet import Feet
from gait_library.walking.foot import FootState
from gait_library.walking.motion import Motion
from gait_library.walking.support import Posture, Support

_PATIENCE, _SETTLING = 0.3, 0.2
"""The longest that feet wait for a steady body, and how long the commands take to come to rest,
s at size 1."""
_SQUARING = 0.02
"""Feet this near the usual stance end in exactly that, so that the trot can take over.
m at size 1."""
_LURCH = 0.2
"""A body that is tilted this far off its path, rad, has strayed."""
_JOINING = 2.5
"""A trot's last landing shows in the sensors after this many times the servos' delay."""
_SETTLED_SHARE = 0.7
"""Of a beat's time, after which its standing feet bear the whole load."""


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
        self.beats_begun = 0
        """Since it last set off."""
        self.clock = 0.0
        """The motion's time, s."""
        self.stopping = self.strayed = False
        """Its motion was cut short; and that was because a foot or the body was off its place."""
        self.planted: list[int] = []
        """In one tick of each beat, the legs that carry it; else empty."""
        self._delay, self._balance = Delay(robot), Balance(robot)
        self._feet: Feet | None = None
        self._posture: Posture | None = None
        self._command: list[float] = []
        self._last_time: float | None = None

    def follow(self, motion: Motion) -> None:
        """Sets off on a motion, which must start from the robot's stance."""
        self.state, self.motion, self.clock = CrawlState.WALKING, motion, 0.0
        self.beats_begun, self._waited = 0, 0.0
        self._check_time = self._joined_by = math.inf
        self.stopping = self.strayed = False
        self._body, self._feet = Body(self.robot, motion), None

    def take_over(self, motion: Motion, state: RobotState, joints: Sequence[float]) -> None:
        """From a trot that passes the motion's start, and has all feet down at `joints`, rad."""
        self.follow(motion)
        joining = _JOINING * self._delay.ticks * TICK
        self.clock = max(motion.beat(0).start - joining - self.settings.settle_time, TICK)
        self._joined_by = state.time + joining
        self._body.join(self.clock, state, self._delay.ticks)
        self._feet = self._feet_at(joints, self._body.pose)
        self._posture = self._feet.posture()
        self._support = Support(self.robot, self.settings, self._posture.planned)

    def _feet_at(self, joints: Sequence[float], pose: Array) -> Feet:
        return Feet.in_mid_stride(self.robot, self._body, self.motion.feet[:, 2], joints, pose)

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
        """One that will hold the joints where it finds them, and keeps what this has learned."""
        crawl = Crawl(self.robot, self.settings)
        crawl._delay, crawl._balance = self._delay, self._balance
        return crawl

    @property
    def steps_done(self) -> int:
        """Since it last set off."""
        return self._feet.landings if self._feet else 0

    @property
    def is_through(self) -> bool:
        """Every step of the motion has landed, though the body may still be on its way."""
        if self.stopping or self._next_beat or not self._feet:
            return False
        return self._is_ready(self._feet, None)

    @property
    def tilt_error(self) -> float:
        """How far the body is tilted off its path, while it walks, rad."""
        return math.hypot(*self._body.error[3:5])

    @property
    def bearing(self) -> list[int]:
        """The legs that the sensors should show standing firmly, while it walks."""
        if self.state is not CrawlState.WALKING or not (feet := self._feet):
            return []
        landed = self._delay.ticks * TICK + self.settings.handover
        return [leg for leg in feet.legs_in(FootState.STANCE) if feet[leg].overdue > landed]

    def step(self, state: RobotState) -> list[float]:
        """Twelve joint commands, rad."""
        last, self._last_time, self.planted = self._last_time, state.time, []
        elapsed = TICK if last is None else min(state.time - last, LONGEST_TICK)
        if elapsed <= 0.0:
            return self._command
        if self._posture is None:
            held = np.array(self.robot.feet(state.joints))
            self._posture = Posture(held, held, held, np.array(state.rpy))
            self._support = Support(self.robot, self.settings, held)
        acceleration, loads, swinging = np.zeros(6), [1.0] * 4, []
        if self.state is CrawlState.WALKING:
            if state.time >= self._joined_by:  # Only now do the sensors show where the trot landed.
                self._joined_by = math.inf
                self._body.join(self.clock, state, self._delay.ticks)
                self._feet = self._feet_at(state.joints, np.array([*state.position, *state.rpy]))
                self._support.restart(self.settings, self._feet.posture().planned)
            self._feet = feet = self._feet or self._take_stance(self._posture)
            self._walk(state, feet, elapsed)
            self._posture, loads = feet.posture(), self._loads(feet)
            acceleration = self._body.wanted_acceleration(self.settings)
            swinging = feet.legs_in(FootState.SWING)
        elif self.state is CrawlState.SETTLING:
            self._posture = self._settle(self._posture, elapsed)
        self._command = self._support.command(self._posture, acceleration, loads, elapsed)
        self._delay.update(self._support.joints, state.joints, swinging)
        return self._command

    def _take_stance(self, held: Posture) -> Feet:
        feet = Feet(self.robot, self._body, self.motion.feet, held.corrected)
        self._support.restart(self.settings, feet.posture().planned)
        return feet

    def _walk(self, state: RobotState, feet: Feet, elapsed: float) -> None:
        body, settings = self._body, self.settings
        if self.clock == 0.0 and feet.put_down(state.contacts, elapsed):
            return
        self._advance_clock(feet, elapsed)
        body.advance(self.clock, bool(self._waited), elapsed)
        body.measure(state, self._delay.ticks, elapsed)
        on_two = len(feet.legs_in(FootState.SWING)) == 2
        self._balance.update(body, on_two, settings, elapsed)
        feet.move(state, self._delay, settings, elapsed)
        if self.clock >= self._check_time:
            self._check_time, self.planted = math.inf, feet.legs_in(FootState.STANCE)
            self._support.feel_sag(state.joints, self.planted)
        if feet.snagged:
            self.strayed, feet.snagged = True, False
            self.stop(after=self.beats_begun)
        elif not self.stopping and self._has_strayed(feet):
            self.strayed = True
            self.stop()

    @property
    def _next_beat(self) -> Beat | None:
        return self.motion.beat(self.beats_begun) if self.beats_begun < self.motion.count else None

    def _advance_clock(self, feet: Feet, elapsed: float) -> None:
        """It waits before each beat, and at the end, so that no error is carried into the next."""
        beat = self._next_beat
        due = self.clock + elapsed > (beat.start if beat else self.motion.end)
        if due and not self._is_ready(feet, beat):
            self._waited += elapsed
            return
        self.clock, self._waited = self.clock + elapsed, 0.0
        if due and beat:
            self.beats_begun += 1
            self._check_time = self.clock + _SETTLED_SHARE * beat.duration
            for swing in beat.swings:
                feet[swing.leg].lift(swing)
        elif due:
            self.state, self._settled = CrawlState.SETTLING, 0.0

    def _is_ready(self, feet: Feet, beat: Beat | None) -> bool:
        """Every foot has landed, but for one that the beat overlaps; and the body is steady."""
        if not self.beats_begun and (
            self._joined_by < math.inf or self._body.detour > self.settings.steadiness
        ):
            return False  # It has taken over from a trot, and is not yet over its feet.
        down = set(feet.legs_in(FootState.STANCE))
        if beat and beat.overlap:
            down.add(diagonal_of(beat.swings[0].leg))
        lifting = [swing.leg for swing in beat.swings] if beat else []
        hanging = [leg for leg in feet.hanging if leg not in lifting]
        steady = self._balance.tipping < self.settings.steadiness and not hanging
        return len(down) == 4 and (steady or self._waited > _PATIENCE * math.sqrt(self.robot.size))

    def _loads(self, feet: Feet) -> list[float]:
        """The share of a full load that each foot may bear."""
        handover, preload = self.settings.handover, self.settings.preload
        loads = [feet[leg].overdue / handover + preload for leg in range(4)]
        if (beat := self._next_beat) and not self._waited:
            for swing in beat.swings:
                loads[swing.leg] = min(loads[swing.leg], (beat.start - self.clock) / handover)
        return [min(max(load, 0.0), 1.0) for load in loads]

    def _has_strayed(self, feet: Feet) -> bool:
        misses = [
            (self._body.error - self._body.aim)[:2],
            *(feet[leg].slip for leg in self.planted),
        ]
        miss = max(math.hypot(*each) for each in misses)
        return self.tilt_error > _LURCH or miss > self.settings.stray_distance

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
