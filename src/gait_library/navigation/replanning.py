"""All planning for one goal: from a stand, and again under way. It runs off the 100 Hz loop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.state import Pose2D
from gait_library.navigation.changeover import Changeover
from gait_library.navigation.horizon import Outlook, plan_ahead
from gait_library.navigation.map_offset import map_shift
from gait_library.navigation.open_floor import LEAST_LENGTH, first_stretch
from gait_library.plan import NoPlanError, Plan, Stance, Step
from gait_library.planner import NEAR, Planner
from gait_library.search.route import direct_route, find_route, path_route
from gait_library.search.rules import VALID
from gait_library.search.stepping import Track
from gait_library.search.track import track_along, track_through
from gait_library.settings import CrawlSettings
from gait_library.walking.motion import Motion

_SAME_PLACE = 0.01
"""Feet that have moved less are where a plan has them, m at size 1."""
_REROUTING = 0.15
"""The route is sought again after this much of the way, m at size 1."""
_LEAST_GAIN = 8
"""Rows of the track. A plan from a stand that gains fewer has met a dead end."""
_NARROWING = 4
"""Under way, the search's beam is this many times narrower."""
_WARY_STEPS = 4
"""This many are crawled after a plan was cut short, and where no more can be planned."""
_STEPS_AFTER_A_CRUISE = 2
"""This many are crawled, since the feet then stand only roughly where the plan has them."""
_ROUTES, _DEAD_ENDS = 3, 24
"""How many are tried from one stand, and how many are remembered."""


class GivenSteps(NamedTuple):
    """From another planner, with the stance and the `Plan.route` that they are for, if known."""

    steps: Sequence[Step]
    start: Stance | None = None
    route: Array | None = None


@dataclass(frozen=True)
class Task:
    aim: Pose2D | PlanarPath | None
    """None for the end of the `given` steps."""
    method: str = DEFAULT_PLANNER
    exploring: bool = False
    """The map grows as the robot walks, so the way may lead into unmapped ground."""
    cruising: bool = False
    """The caller trots blind over long stretches of open floor."""
    given: GivenSteps | None = None


class Cruise(NamedTuple):
    """A stretch for the blind trot."""

    path: PlanarPath
    rest: PlanarPath | None
    """The way on, over ground that needs a plan. None if it ends at the goal."""


class Itinerary(NamedTuple):
    plan: Plan
    motion: Motion
    first_beat: int = 0
    """The number of the motion's beat that takes the plan's first step."""
    onward: Cruise | None = None
    """What follows, if the plan ends at the edge of an open floor."""

    def steps_before(self, beat: int) -> int:
        return sum(len(self.motion.beat(number).swings) for number in range(self.first_beat, beat))


class Replanner:
    """One call at a time. `contacts` are the latest places of standing feet, (n, 3)."""

    def __init__(self, planner: Planner, task: Task) -> None:
        self.planner = planner
        """On the newest map, moved by `offset`."""
        self.offset = np.zeros(3)
        """The real ground's place less the map's, m."""
        self.refuted: Plan | None = None
        """The last plan that a newer map has shown to be unsound."""
        self.obstacle = ""
        """What last cut a plan short of its horizon, and where."""
        self._task, self._aim, self._given = task, task.aim, task.given
        self._ground = planner.height_map
        self._beyond: PlanarPath | None = None
        """What is left of a path after the stretch that is under way."""
        self._dead_ends: list[tuple[float, float]] = []
        self._routed_at = Pose2D()
        self._crawled = 1

    def set_off(
        self,
        ground: HeightMap,
        contacts: Array,
        stance: Stance,
        settings: CrawlSettings,
        first_leg: int | None = None,
    ) -> Itinerary | Cruise:
        """From a stand. Raises `NoPlanError` if it finds no way on."""
        self._take_in(ground, contacts)
        aim, onward, task, self._beyond = self._aim, None, self._task, None
        if given := self._given:
            self._given, plan = None, self._adopted(given, stance)
            self._aim = aim or plan.goal
            return Itinerary(plan, Motion.of(self.planner.terrain, plan, settings))
        assert aim is not None
        route = self._long_route(stance, aim) if task.cruising and not task.exploring else None
        if route is not None:
            stretch = first_stretch(self.planner.terrain, route)
            if stretch.open:
                return Cruise(stretch.path, stretch.rest)
            if beyond := stretch.rest:
                aim = stretch.path if isinstance(aim, PlanarPath) else stretch.path.goal
                floor = first_stretch(self.planner.terrain, beyond.poses, starts_open=True)
                onward, self._beyond = Cruise(floor.path, floor.rest), beyond
        if task.exploring:
            plan = self._explored(stance, aim)
        else:
            plan = self.planner.plan(stance, aim, task.method, first_leg)
        crawled = max(self._crawled, _short_of_room(plan))
        return Itinerary(plan, Motion.of(self.planner.terrain, plan, settings, crawled), 0, onward)

    def set_off_from(
        self, ground: HeightMap, contacts: Array, place: Changeover, settings: CrawlSettings
    ) -> Itinerary | None:
        """For a trot that is yet to get there. None if it had better stand and plan again."""
        try:
            stance = self.planner.stance_at(place.pose)
            way = self.set_off(ground, contacts, stance, settings, place.trailing_leg)
        except (InputError, NoPlanError):
            return None
        return way if isinstance(way, Itinerary) else None

    def cruises(self, cruise: Cruise) -> None:
        """The blind trot has taken that stretch."""
        self._crawled = _STEPS_AFTER_A_CRUISE
        if isinstance(self._aim, PlanarPath) and cruise.rest:
            self._aim = cruise.rest

    def go_on(
        self,
        ground: HeightMap,
        contacts: Array,
        old: Itinerary,
        beats: int,
        settings: CrawlSettings,
    ) -> Itinerary | None:
        """What follows the first `beats` of the motion: `old` itself if that stays the best plan.

        None if the robot must stand after them.
        """
        before, offset, done = self.planner, self.offset, old.steps_before(beats)
        self._take_in(ground, contacts)
        beat, plan = old.motion.beat(beats - 1), old.plan
        start, row = Stance(beat.feet, beat.rest), plan.row_after(done)
        track = track_through(
            self.planner.terrain.model, plan.route[min(row, len(plan.route) - 2) :]
        )
        rest: Plan | None = plan
        if self.planner is not before and done < len(plan.steps):
            rest = self._refitted(plan, done, start, track)
            self.refuted = self.refuted if rest else plan
        moved = bool((offset != self.offset)[:2].any()) and done < len(plan.steps)
        if not (rest and plan.arrives) or moved:
            leg = plan.steps[done].foot if done < len(plan.steps) else None
            new, fault, _ = self._next_steps(plan, start, track, leg)
            # Only a camera gains by walking up to a dead end.
            gains = new and (not rest or row + new.progress[-1] >= plan.progress[-1])
            if fault == VALID or (gains and self._task.exploring):
                rest = new
        if rest is None or rest is plan:
            return old if rest and self.refuted is not plan else None
        # Even steps that are kept need their swings laid over the new ground.
        crawled = max(self._crawled - beats, _short_of_room(rest))
        motion = old.motion.continued(self.planner.terrain, rest, beats, settings, crawled)
        return Itinerary(replace(rest, path=plan.path), motion, beats, old.onward)

    def stopped(self, plan: Plan, steps_done: int) -> None:
        """The robot stands after that many steps of `plan`."""
        self._crawled = _WARY_STEPS if steps_done < len(plan.steps) else 1
        if isinstance(self._aim, PlanarPath):
            parts = [plan.route[plan.row_after(steps_done) :]]
            self._aim = PlanarPath(
                np.vstack(parts + ([self._beyond.poses] if self._beyond else []))
            )

    def _take_in(self, ground: HeightMap, contacts: Array) -> None:
        if ground is not self._ground:
            self._ground, self.planner = ground, self.planner.on(self._moved(ground))
        # A mapper keeps its own map under the feet.
        if not self._task.exploring and (shift := map_shift(self.planner.terrain, contacts)).any():
            self.offset = self.offset + shift
            self.planner = self.planner.on(self._moved(ground))

    def _moved(self, ground: HeightMap) -> HeightMap:
        x, y, z = self.offset.tolist()
        origin = (ground.origin[0] + x, ground.origin[1] + y)
        return HeightMap(ground.heights + z, origin, ground.cell) if x or y or z else ground

    def _adopted(self, given: GivenSteps, stance: Stance) -> Plan:
        near = _SAME_PLACE * self.planner.robot.size
        if given.start and np.abs(given.start.feet - stance.feet).max() < near:
            stance = given.start  # Sensor noise must not undo a plan that only just fits.
        try:
            plan = self.planner.adopt(stance, given.steps, route=given.route)
        except NoPlanError as error:
            if self._aim is not None:  # They were planned on an earlier map.
                return self.planner.plan(stance, self._aim, self._task.method)
            raise InputError(f"from where the robot stands, {error}") from None
        return replace(plan, path=self._aim if isinstance(self._aim, PlanarPath) else None)

    def _refitted(self, plan: Plan, done: int, start: Stance, track: Track) -> Plan | None:
        """The rest of the plan on the newest map, if it is still valid there."""
        steps = plan.steps[done:]
        rows, sources = np.array([step[:3] for step in steps], float), [s.source for s in steps]
        try:
            return self.planner.validated(track, start, rows, sources, plan.arrives)
        except NoPlanError:
            return None

    def _next_steps(self, plan: Plan, start: Stance, track: Track, leg: int | None) -> Outlook:
        here, size = Pose2D(*track[0, :3].tolist()), self.planner.robot.size
        if plan.path is None and math.dist(here[:2], self._routed_at[:2]) > _REROUTING * size:
            track = next(self._tracks(here, plan.goal, track))
        width = math.ceil(self.planner.settings.beam_width / _NARROWING)
        return plan_ahead(self.planner, start, track, self._task.method, width, leg)

    def _long_route(self, stance: Stance, aim: Pose2D | PlanarPath) -> Array | None:
        if isinstance(aim, PlanarPath):
            return path_route(stance.pose, aim)
        if math.dist(stance.pose[:2], aim[:2]) < LEAST_LENGTH * self.planner.robot.size:
            return None
        return find_route(self.planner.terrain, stance.pose, aim, np.empty((0, 2)))

    def _explored(self, stance: Stance, aim: Pose2D | PlanarPath) -> Plan:
        planner, first_obstacle = self.planner, ""
        if isinstance(aim, PlanarPath):
            tracks = iter([track_along(planner.terrain.model, path_route(stance.pose, aim))])
        else:
            tracks = self._tracks(stance.pose, aim, None)
        for track in tracks:
            width = planner.settings.beam_width
            plan, fault, progress = plan_ahead(planner, stance, track, self._task.method, width)
            if fault != VALID and not first_obstacle:
                x, y = track[progress, :2]
                first_obstacle = f"at ({x:.2f}, {y:.2f}), {planner.cause(fault, track, progress)}"
                self.obstacle = first_obstacle
            if plan and (fault == VALID or plan.progress[-1] >= _LEAST_GAIN):
                return replace(plan, path=aim if isinstance(aim, PlanarPath) else None)
            self._dead_ends = [*self._dead_ends[-_DEAD_ENDS:], planner.dead_end(track, progress)]
        raise NoPlanError(f"no plan: {self.obstacle}")

    def _tracks(self, start: Pose2D, goal: Pose2D, fallback: Track | None) -> Iterator[Track]:
        """Each shuns the dead ends found so far. The last is `fallback`, or the straight line."""
        terrain, self._routed_at = self.planner.terrain, start
        far = math.dist(start[:2], goal[:2]) > NEAR * terrain.robot.size
        for _ in range(_ROUTES * far):
            shunned = np.array(self._dead_ends).reshape(-1, 2)
            route = find_route(terrain, start, goal, shunned, self._task.exploring)
            if route is None:
                break
            yield track_along(terrain.model, route)
        yield (
            track_along(terrain.model, direct_route(start, goal)) if fallback is None else fallback
        )


def _short_of_room(plan: Plan) -> int:
    """How many steps to crawl, since a trot would have to stop at once."""
    return _WARY_STEPS if not plan.arrives and len(plan.steps) <= _WARY_STEPS else 0
