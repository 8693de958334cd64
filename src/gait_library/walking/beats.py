"""Chooses the gait, step by step: one foot at a time, or a diagonal pair together.

The crawl's order of legs puts each front leg next to its diagonal partner. Swinging those two
steps at once is a trot on the same footholds, and letting them overlap a little is an amble. So
the gait can change at any step.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from dog_model.geometry.arrays import Array
from gait_library.plan import Plan
from gait_library.search.posture import supported
from gait_library.search.rules import VALID, allows_trot, judge_stand
from gait_library.search.validator import working_feet
from gait_library.settings import CrawlSettings
from gait_library.terrain.layers import COST, Terrain
from gait_library.walking.swing import Swing


def diagonal_of(leg: int) -> int:
    return 3 - leg


@dataclass(frozen=True, eq=False)
class Beat:
    """The feet that are in the air together. Poses are x, y, z, roll, pitch and yaw."""

    swings: tuple[Swing, ...]
    pressure: Array
    """(2, 6): the body's poses at lift-off and at touchdown, with the centre of pressure's x, y."""
    rest: Array
    """A pose in which the robot can stand afterwards."""
    feet: Array
    """(4, 3): where the feet are afterwards."""
    start: float = 0.0
    """When the feet lift, s."""
    overlap: float = 0.0
    """How long before the landing of its diagonal partner a single foot lifts, s."""

    @property
    def trots(self) -> bool:
        return len(self.swings) == 2

    @property
    def duration(self) -> float:
        return self.swings[0].duration

    @property
    def end(self) -> float:
        return self.start + self.duration

    def slowing(self, settings: CrawlSettings) -> float:
        """A trot must be quick, or it tips. A crawl must be gentle, or it rocks."""
        return 1.0 if self.trots else settings.crawl_slowing

    def refitted(self, terrain: Terrain, body: Array, settings: CrawlSettings) -> "Beat":
        """With swings for a body that moves from `body[0]` to `body[1]`."""
        swings = [Swing.of(terrain, s.leg, s.path[[0, -1]], body, settings) for s in self.swings]
        return replace(self, swings=_in_step(swings, self.slowing(settings)))


def beats_of(
    terrain: Terrain,
    plan: Plan,
    poses: Array,
    settings: CrawlSettings,
    crawled: int,
    last: Beat | None,
) -> list[Beat]:
    """`poses` are the plan's, after that of its start. The first `crawled` steps are crawled.

    `last` is the beat before the plan, if the robot is under way.
    """
    stances = [working_feet(terrain, plan.start)[:, :3]]
    for step, foothold in zip(plan.steps, plan.footholds, strict=True):
        stances.append(stances[-1].copy())
        stances[-1][step.foot] = foothold
    legs, beats, done = [step.foot for step in plan.steps], [], 0
    while done < len(legs):
        pair, beat = legs[done : done + 2], None
        if settings.trot and done >= crawled and pair[1:] == [diagonal_of(pair[0])]:
            ends = stances[done], stances[done + 2]
            beat = _trot(terrain, pair, ends, poses[done : done + 4], settings)
        ends = stances[done], stances[done + 1]
        beat = beat or _crawl(terrain, legs[done], ends, poses[done : done + 3], settings)
        if last and (done > crawled or not crawled) and _may_overlap(last, beat):
            beat = replace(beat, overlap=settings.overlap)
        beats.append(last := beat)
        done += len(beat.swings)
    return beats


def _may_overlap(last: Beat, beat: Beat) -> bool:
    """Two single swings may, if they are diagonal: the body crosses the line of the other two."""
    return not (last.trots or beat.trots) and beat.swings[0].leg == diagonal_of(last.swings[0].leg)


def _crawl(
    terrain: Terrain, leg: int, ends: tuple[Array, Array], poses: Array, settings: CrawlSettings
) -> Beat:
    """The pressure crosses the support triangle, from the last step's side to the next's."""
    (before, after), pose = ends, poses[1]
    margin = min(supported(before, leg, pose[0], pose[1], -math.inf)[2], terrain.model.margin)
    pressure = pose + 0.25 * (poses[::2] - pose)
    for knot, neighbour in zip(pressure, poses[::2], strict=True):
        x, y = (pose[:2] + neighbour[:2]) / 2
        knot[:2] = supported(before, leg, x, y, margin)[:2]
    swing = Swing.of(terrain, leg, np.array([before[leg], after[leg]]), pressure, settings)
    rest = _amid(terrain, after, pose[5])
    return Beat(
        _in_step([swing], settings.crawl_slowing), pressure, pose if rest is None else rest, after
    )


def _trot(
    terrain: Terrain,
    legs: list[int],
    ends: tuple[Array, Array],
    poses: Array,
    settings: CrawlSettings,
) -> Beat | None:
    """None unless every foothold is good, and the swings are over before the body tips."""
    before, after = ends
    cost = max(terrain.at(x, y, COST) for x, y, _ in after.tolist())
    if not allows_trot(terrain.model, cost, float(np.ptp([before[:, 2], after[:, 2]]))):
        return None
    first = _amid(terrain, before, poses[:2, 5].mean())
    last = _amid(terrain, after, poses[2:, 5].mean())
    if first is None or last is None:
        return None
    body = np.array([first, last])
    swings = _in_step(
        [
            Swing.of(terrain, leg, np.array([before[leg], after[leg]]), body, settings)
            for leg in legs
        ]
    )
    if swings[0].duration > settings.trot_swing_time:
        return None
    one, other = np.delete(before, legs, axis=0)[:, :2]
    along = (other - one) / math.dist(one, other)
    center = terrain.model.center
    cos, sin = math.cos(body[:, 5].mean()), math.sin(body[:, 5].mean())
    middle = (one + other) / 2 - (
        cos * center[0] - sin * center[1],
        sin * center[0] + cos * center[1],
    )
    pressure = body.copy()
    pressure[:, :2] = middle + settings.trot_roll * np.outer((body[:, :2] - middle) @ along, along)
    pressure[:, :2] += settings.trot_lead * (last - first)[:2] / swings[0].duration
    return Beat(swings, pressure, last, after)


def _amid(terrain: Terrain, feet: Array, yaw: float) -> Array | None:
    """The pose with the centre of mass amid four feet, if the robot can stand so."""
    (x, y, _), center = feet.mean(axis=0), terrain.model.center
    cos, sin = math.cos(yaw), math.sin(yaw)
    place = (x - cos * center[0] + sin * center[1], y - sin * center[0] - cos * center[1], yaw)
    rows = np.zeros((4, 4))
    rows[:, :3] = feet
    fault, _, pose = judge_stand(terrain.model, terrain.grid, rows, place)
    return np.array(pose) if fault == VALID else None


def _in_step(swings: list[Swing], slowing: float = 1.0) -> tuple[Swing, ...]:
    duration = slowing * max(swing.duration for swing in swings)
    return tuple(replace(swing, duration=duration) for swing in swings)
