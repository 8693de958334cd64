"""A plan laid out in time: a smooth path for the body, and the beats of the feet.

The centre of pressure stays inside each support triangle, or on the line of a trot's two feet.
The body follows it as an inverted pendulum must, so it sways little and never has to stop. Every
motion ends standing, so one that is not continued in time is still safe.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import convolve1d

from dog_model.geometry.arrays import Array, rows_at
from dog_model.robot import Robot
from dog_model.state import GRAVITY, TICK, wrap_angle
from gait_library.plan import Plan
from gait_library.search.validator import working_feet
from gait_library.settings import CrawlSettings
from gait_library.terrain.layers import Terrain
from gait_library.walking.beats import Beat, beats_of

_START, _END, _MEMORY = 2.5, 4.0, 6.0
"""In time constants of the pendulum: how long the body takes to start, to settle, and to forget."""
_TURN_ARM = 0.15
"""A radian of the body's turn takes as long as a shift of this much, m at size 1."""
_BRAKING_LEAD, _BRAKING_MARGIN, _BRAKING_BEATS = 1.2, 0.01, 2
"""The pressure that brakes lies this many capture distances ahead, and must be this far inside
the feet, m at size 1. A stop takes no more than so many further beats for that."""
_MOST_OVERLAP, _CROSSING = 0.45, 0.15
"""The shares of a swing for which it may overlap another, and in which the pressure moves from
within a triangle to its edge."""
_SLOWEST_AMBLE = 4.5
"""Longer swings don't overlap, since the body would linger on the edge. In time constants."""
_HISTORY = 12
"""How many beats a continued motion keeps of the earlier one."""


@dataclass(frozen=True, eq=False)
class Motion:
    """Poses are x, y, z, roll, pitch and yaw. Times are s since the robot set off."""

    robot: Robot
    settings: CrawlSettings
    feet: Array
    """(4, 3): where the feet were when the robot set off."""
    beats: tuple[Beat, ...]
    forgotten: int
    """How many beats came before those."""
    start: float
    body: Array
    """The pose at every tick from `start` on."""

    @classmethod
    def of(
        cls, terrain: Terrain, plan: Plan, settings: CrawlSettings, crawled: int = 1
    ) -> "Motion":
        """From a stand. Its first `crawled` steps are not trotted."""
        feet = working_feet(terrain, plan.start)[:, :3]
        standing = cls(terrain.robot, settings, feet, (), 0, 0.0, plan.start.body[None])
        return standing.continued(terrain, plan, 0, settings, crawled)

    def continued(
        self, terrain: Terrain, plan: Plan, count: int, settings: CrawlSettings, crawled: int = 0
    ) -> "Motion":
        """Its first `count` beats, and then a plan from the stance that they leave."""
        kept = self.beats[: count - self.forgotten]
        poses = np.vstack([plan.start.body, plan.poses])
        yaw = kept[-1].rest[5] if kept else poses[0, 5]
        poses[:, 5] = np.unwrap(poses[:, 5]) + yaw + wrap_angle(poses[0, 5] - yaw) - poses[0, 5]
        beats, earlier = (
            beats_of(terrain, plan, poses, settings, crawled, kept[-1] if kept else None),
            replace(self, settings=settings),
        )
        rest = poses[-1] if plan.arrives else beats[-1].rest
        # Swings depend on the body's path, and that on how long they take: two rounds settle it.
        draft = earlier._laid_out(kept, beats, rest)
        beats = [
            beat.refitted(
                terrain,
                np.array([draft.body_at(beat.start), draft.body_at(beat.end)]),
                settings,
            )
            for beat in draft.beats[len(draft.beats) - len(beats) :]
        ]
        return earlier._laid_out(kept, beats, rest)

    def ended(self, count: int) -> "Motion":
        """Comes to a stand after its first `count` beats."""
        kept = self.beats[: count - self.forgotten]
        return self._laid_out(kept, [], kept[-1].rest if kept else self.body[0])

    @property
    def count(self) -> int:
        """Of all its beats."""
        return self.forgotten + len(self.beats)

    @property
    def end(self) -> float:
        return self.start + (len(self.body) - 1) * TICK

    def beat(self, number: int) -> Beat:
        return self.beats[number - self.forgotten]

    def beats_until(self, time: float) -> int:
        """The fewest beats that last until then; one more than all, if none do."""
        return self.forgotten + bisect_left(self.beats, time, key=lambda beat: beat.end) + 1

    def stopping_beat(self, count: int) -> int:
        """The fewest beats, from `count` on, after which the feet can best brake the body."""
        counts, enough = range(count, min(count + _BRAKING_BEATS, self.count) + 1), _BRAKING_MARGIN
        return count and max(counts, key=lambda beats: min(self._braking_margin(beats), enough))

    def _braking_margin(self, count: int) -> float:
        beat, lag = self.beat(count - 1), pendulum_lag(self.robot)
        now, next_tick = self.body_at(beat.end), self.body_at(beat.end + TICK)
        pressure = complex(*(now + _BRAKING_LEAD * lag * (next_tick - now) / TICK)[:2])
        ring = beat.feet[[0, 2, 3, 1], :2] @ (1, 1j)
        edges = np.roll(ring, -1) - ring
        return (
            float(((pressure - ring) * edges.conj() / np.abs(edges)).imag.min()) / self.robot.size
        )

    def body_at(self, time: float) -> Array:
        place = min(max(time - self.start, 0.0) / TICK, len(self.body) - 1.000001)
        before, after = self.body[int(place)], self.body[int(place) + 1]
        return np.asarray(before + place % 1 * (after - before))

    def _laid_out(self, kept: Sequence[Beat], new: Sequence[Beat], rest: Array) -> "Motion":
        lag, dropped = pendulum_lag(self.robot), max(len(kept) - _HISTORY, 0)
        beats, forgotten = list(kept[dropped:]), self.forgotten + dropped
        time, pose = (
            (beats[-1].end, beats[-1].pressure[1]) if beats else (_START * lag, self.body[0])
        )
        for planned in new:
            beat = planned
            gap = beat.slowing(self.settings) * self._shift_time(pose, beat.pressure[0])
            if beat.overlap and max(beats[-1].duration, beat.duration) > _SLOWEST_AMBLE * lag:
                beat = replace(beat, overlap=0.0)
            if beat.overlap:
                gap = -min(beat.overlap, _MOST_OVERLAP * min(beats[-1].duration, beat.duration))
            beats.append(replace(beat, start=time + gap))
            time, pose = beats[-1].end, beat.pressure[1]
        times, knots = self._pressure(beats)
        times, knots = [*times, time + self._shift_time(pose, rest)], [*knots, rest]
        if not forgotten:
            times, knots = [0.0, *times], [self.body[0], *knots]
        body = _pendulum(np.array(times) - times[0], np.array(knots), lag)
        return replace(self, beats=tuple(beats), forgotten=forgotten, start=times[0], body=body)

    def _pressure(self, beats: Sequence[Beat]) -> tuple[list[float], list[Array]]:
        """Times and knots. Where two swings overlap, it lies on the line of the other two feet."""
        times: list[float] = []
        knots: list[Array] = []
        for beat in beats:
            (first, last), start = beat.pressure, beat.start
            if beat.overlap and times:
                landing, crossing = times[-1], _CROSSING * beat.duration
                line = (knots[-1] + first) / 2
                line += self.settings.amble_lead * (first - line)
                times[-1:] = max(start - crossing, times[-2]), start, landing
                knots, start = [*knots, line, line], landing + crossing
            times, knots = [*times, start, beat.end], [*knots, first, last]
        return times, knots

    def _shift_time(self, one: Array, other: Array) -> float:
        """On four feet, while the pressure moves between two poses."""
        change = other - one
        change[3:] *= _TURN_ARM * self.robot.size
        return max(math.hypot(*change) / self.settings.shift_speed, self.settings.settle_time)


def pendulum_lag(robot: Robot) -> float:
    """The time constant with which the standing robot tips, s."""
    return math.sqrt((robot.hip_height + robot.foot_radius) / GRAVITY)


def _pendulum(times: Array, knots: Array, lag: float) -> Array:
    """Solves body - lag² body'' = pressure, from rest at the first knot to rest at the last."""
    ticks = np.arange(0.0, times[-1] + _END * lag, TICK)
    pressure = rows_at(ticks, times, knots)
    reach = round(_MEMORY * lag / TICK)
    weights = np.exp(-np.abs(np.arange(-reach, reach + 1)) * TICK / lag)
    body = convolve1d(pressure, weights / weights.sum(), axis=0, mode="nearest")
    for end, since in ((0, ticks), (-1, ticks[-1] - ticks)):
        share = np.minimum(since / (_START * lag), 1.0)[:, None]
        body += (1 - share**2 * (3 - 2 * share)) * (knots[end] - body)
    return np.asarray(body)
