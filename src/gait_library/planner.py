"""Plans footsteps on one map: checks the request, finds a route, then the steps along it."""

import copy
import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import LEGS, Pose2D
from gait_library.learned.advisers import Adviser
from gait_library.learned.examples import Examples
from gait_library.learned.recall import placed
from gait_library.learned.records import Run
from gait_library.learned.walk import Footsteps, Walk
from gait_library.library import Library
from gait_library.plan import NoPlanError, Plan, Source, Stance, Step, check_on_map, check_planner
from gait_library.search.beam import search
from gait_library.search.route import direct_route, find_route, path_route, route_of_steps
from gait_library.search.rules import FAULTS, NO_FOOTHOLD, VALID, judge_stand
from gait_library.search.stepping import (
    FIRST_FOOT,
    Aim,
    NextStep,
    Track,
    candidates,
    first_legs,
    lead_rows,
)
from gait_library.search.track import MAX_ROWS, track_along, track_through
from gait_library.search.validator import validate, working_feet
from gait_library.settings import CrawlSettings, PlannerSettings
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import COST, REST, UNMAPPED, Terrain
from gait_library.terrain.mending import with_floor_under
from gait_library.terrain.preparation import prepare
from gait_library.walking.motion import Motion

NEAR = 0.25
"""A nearer goal is stepped to directly, sideways if need be, m at size 1."""
_DEAD_END_ROWS = 15
"""How far past the last stance that fitted its obstacle is taken to lie."""
_LAST_RESORT = 4
"""How many times wider the search is when it tries the best route again."""
_DETOURS = 2
"""How many other routes are tried when no footsteps fit the best one."""


class Planner:
    def __init__(
        self,
        robot: Robot,
        height_map: HeightMap,
        library: Library | None = None,
        settings: PlannerSettings | None = None,
    ) -> None:
        """Prepares the map. Without a library, the search makes every plan."""
        self.robot, self.height_map, self.library = robot, height_map, library
        self.adviser: Adviser | None = library
        """What ranks the footholds; one of the report's methods may take the library's place."""
        self.settings = settings or PlannerSettings.of(robot)
        self.terrain = self._seen = prepare(robot, height_map, self.settings)
        """With the floor under the last start, where the map has none."""

    def on(self, height_map: HeightMap) -> "Planner":
        """A planner like this for a newer map. It costs only the cells that changed."""
        planner = copy.copy(self)
        planner.height_map = height_map
        planner.terrain = planner._seen = prepare(self.robot, height_map, self.settings, self._seen)
        return planner

    def plan(
        self,
        start: Pose2D | Stance,
        goal: Pose2D | PlanarPath,
        planner: str = DEFAULT_PLANNER,
        first_leg: int | None = None,
    ) -> Plan:
        """Footsteps to a pose, or along a path of the body. Raises `NoPlanError` if none fit."""
        began = time.perf_counter()
        check_planner(planner)
        stance = self.stance_at(start)
        self.check_goal(goal.goal if isinstance(goal, PlanarPath) else goal)
        feet = working_feet(self.terrain, stance)
        dead_ends: list[tuple[float, float]] = []
        furthest, reason = -1.0, "no plan: walls, gaps or unknown ground bar every way to the goal"
        for route, width in self._attempts(stance.pose, goal, dead_ends):
            track = track_along(self.terrain.model, route)
            steps, sources, fault, progress = self.footsteps(
                track, feet, planner, width, len(track), first_leg
            )
            if fault == VALID:
                path = goal if isinstance(goal, PlanarPath) else None
                plan = self.validated(track, stance, steps, sources)
                return replace(plan, path=path, seconds=time.perf_counter() - began)
            x, y = track[progress, :2]
            dead_ends.append(self.dead_end(track, progress))
            if (share := progress / len(track)) > furthest:
                furthest = share
                reason = (
                    f"no plan: after {len(steps)} steps, at ({x:.2f}, {y:.2f}) and {share:.0%} of"
                    f" the way, {self.cause(fault, track, progress)}"
                )
        raise NoPlanError(reason)

    def adopt(
        self,
        start: Pose2D | Stance,
        steps: Sequence[Step],
        goal: Pose2D | None = None,
        route: Array | None = None,
    ) -> Plan:
        """The plan of steps from elsewhere, if they are valid.

        It ends where `route`, a `Plan.route`, does; or at `goal`; or amid the last footholds.
        """
        stance, model = self.stance_at(start), self.terrain.model
        if not 0 < len(steps) <= MAX_ROWS:
            raise InputError(f"a plan needs 1 to {MAX_ROWS} steps, not {len(steps)}")
        for number, step in enumerate(steps, 1):
            if step.foot not in range(4):
                raise InputError(f"step {number}: no foot has the index {step.foot}")
            check_on_map(self.height_map, f"step {number}", step.x, step.y)
        poses = route_of_steps(self.robot, stance, steps, goal) if route is None else route
        checked = PlanarPath.through(poses[:, :2], poses[:, 2]).poses
        if route is None or len(route) < 2:
            track = track_along(model, checked[[0, *range(len(checked))]])
        else:
            track = track_through(model, checked)
        rows = np.array([step[:3] for step in steps], float)
        return self.validated(track, stance, rows, [step.source for step in steps])

    def record(self, plan: Plan) -> int:
        """Adds a plan to the library for good, and returns how many steps were new to it."""
        if self.library is None:
            raise InputError(
                f"{self.robot.name} has no library to record in; `omnidog library build` makes one"
            )
        return self.library.record(self.terrain, plan)

    def stance_at(self, start: Pose2D | Stance) -> Stance:
        """A stance as it is, or the usual one at a pose."""
        if isinstance(start, Stance):
            check_on_map(self.height_map, "the start", *start.pose, *start.feet.ravel())
            height = float(start.feet[:, 2].mean()) - self.robot.foot_radius
            self._stand_on(start.feet, start.pose, height)
            return start
        check_on_map(self.height_map, "the start", *start)
        self._stand_on(np.array(self._feet_at(start)), start, None)
        feet = np.zeros((4, 4))
        for leg, (x, y) in enumerate(self._feet_at(start)):
            if self.terrain.at(x, y, COST) >= UNSTEPPABLE:
                raise InputError(
                    f"the start ({start.x:g}, {start.y:g}) puts the {LEGS[leg]} foot on ground that"
                    " is unknown, too steep or at an edge"
                )
            feet[leg, :3] = x, y, self.terrain.at(x, y, REST)
        place = (float(start.x), float(start.y), float(start.yaw))
        fault, _, body = judge_stand(self.terrain.model, self.terrain.grid, feet, place)
        if fault != VALID:
            raise InputError(f"at the start ({start.x:g}, {start.y:g}), {FAULTS[fault]}")
        return Stance(feet[:, :3].copy(), np.array(body))

    def _stand_on(self, feet: Array, pose: Pose2D, height: float | None) -> None:
        """A robot that stands has ground under it. That holds for no other start, so isn't kept."""
        seen = self._seen.ground
        unseen, unknown = (np.isnan(g.height_at(*feet.T[:2])) for g in (seen, self.terrain.ground))
        # With only some feet off the known ground, a pose is more likely a mistake.
        if not (unseen.all() if height is None else unseen.any()):
            self.terrain = self._seen
        elif unknown.any() and (ground := with_floor_under(seen, self.robot, pose, height)):
            self.terrain = Terrain(self.robot, ground, self.settings, self._seen)

    def _feet_at(self, pose: Pose2D) -> list[list[float]]:
        feet = np.array(self.robot.stance) @ rpy_matrix(0.0, 0.0, pose.yaw).T
        return list((feet[:, :2] + pose[:2]).tolist())

    def check_goal(self, goal: Pose2D) -> None:
        """Raises `InputError` if the robot can't stand there."""
        check_on_map(self.height_map, "the goal", *goal)
        for leg, (x, y) in zip(LEGS, self._feet_at(goal), strict=True):
            aim = Aim(x, y, math.cos(goal.yaw), math.sin(goal.yaw), True)
            if len(candidates(self.terrain.model, self.terrain.grid, aim)) == 0:
                raise InputError(
                    f"the goal ({goal.x:g}, {goal.y:g}) has no steppable ground for the {leg} foot"
                )

    def _attempts(
        self, start: Pose2D, goal: Pose2D | PlanarPath, dead_ends: list[tuple[float, float]]
    ) -> Iterator[tuple[Array, int]]:
        """Routes and widths of the search, to try in turn. The caller adds to `dead_ends`."""
        width, routes = self.settings.beam_width, []
        if isinstance(goal, PlanarPath):
            routes.append(path_route(start, goal))
            yield routes[0], width
        else:
            far = math.dist(start[:2], goal[:2]) > NEAR * self.robot.size
            for _ in range(1 + _DETOURS if far else 0):
                route = find_route(self.terrain, start, goal, np.array(dead_ends).reshape(-1, 2))
                if route is None:
                    break
                routes.append(route)
                yield route, width
            yield direct_route(start, goal), width
        if routes:
            yield routes[0], _LAST_RESORT * width

    def footsteps(
        self,
        track: Track,
        feet: Array,
        planner: str,
        width: int,
        until: int,
        leg: int | None = None,
    ) -> Footsteps:
        """To the goal, or to the track's row `until`. `leg` steps first, if it is given."""
        model, grid = self.terrain.model, self.terrain.grid
        legs = first_legs(model, track, feet) if leg is None else [leg]
        firsts = [NextStep(each, 0, 0) for each in legs]
        if planner == "library" and self.adviser and width <= self.settings.beam_width:
            found = Walk(self.terrain, track, self.adviser, width).footsteps(feet, firsts[0], until)
            if found.fault == VALID:
                return found
        tries = []
        for first in firsts:
            tries.append(search(model, grid, track, feet, first, until, width))
            if tries[-1].fault == VALID or len(tries[-1].steps) > 4:  # Or another may get further.
                break
        steps, fault, progress = max(tries, key=lambda each: (each.fault == VALID, each.progress))
        sources: list[Source] = ["search"] * len(steps)
        return Footsteps(steps, sources, fault, progress)

    def validated(
        self,
        track: Track,
        start: Stance,
        steps: Array,
        sources: Sequence[Source],
        arrives: bool = True,
    ) -> Plan:
        footholds, poses, progress, costs = validate(self.terrain, track, start, steps, arrives)
        ground = self.terrain.ground.height_at(steps[:, 1], steps[:, 2]).tolist()
        rows = zip(steps.tolist(), ground, sources, strict=True)
        named = tuple(Step(int(leg), x, y, z, source) for (leg, x, y), z, source in rows)
        route, cost = track[:, :3].copy(), float(costs.sum())
        return Plan(start, named, footholds, poses, route, progress, cost, arrives=arrives)

    def dead_end(self, track: Track, progress: int) -> tuple[float, float]:
        """The place that later routes should shun, when no step fitted past that row."""
        x, y = track[min(progress + _DEAD_END_ROWS, len(track) - 1), :2].tolist()
        return x, y

    def cause(self, fault: int, track: Track, progress: int) -> str:
        """Why no step fitted past that row."""
        feet = track[min(progress + lead_rows(self.terrain.model), len(track) - 1), FIRST_FOOT:]
        if self.terrain.values_at(feet[0::2], feet[1::2], UNMAPPED).any():
            return "the ground ahead is unmapped"
        return "the ground is too steep or at an edge" if fault == NO_FOOTHOLD else FAULTS[fault]


def level_floor(robot: Robot) -> HeightMap:
    """Round the origin, with room for a few steps along x."""
    reach = robot.stance_radius + 0.2 * robot.size
    return HeightMap(np.zeros((2, 2)), (-reach, -reach), (2 * reach + 0.3 * robot.size, 2 * reach))


def warm_up(robot: Robot) -> None:
    """Loads every kernel, or compiles it on first use, so that no later request waits for that."""
    planner = Planner(robot, level_floor(robot))
    plan = planner.plan(Pose2D(), Pose2D(0.3 * robot.size))
    Motion.of(planner.terrain, plan, CrawlSettings.of(robot))
    scene = Run.of(planner.terrain, plan).on(planner.terrain)
    placed(planner.terrain.model, scene.track, NextStep(0, 0, 0), 0.0, 0.0)
    Examples.of(scene)
