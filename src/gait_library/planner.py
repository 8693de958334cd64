"""Plans footsteps on one map: checks the request, finds a route, then the steps along it."""

import math
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dog_model.arrays import Array
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.state import LEGS, Pose2D, wrap_angle
from gait_library.learned.lessons import Lessons
from gait_library.learned.recall import placed
from gait_library.learned.records import Run
from gait_library.learned.walk import Adviser, Footsteps, Walk
from gait_library.library import Library
from gait_library.plan import NoPlanError, Plan, Source, Stance, Step, check_on_map, check_planner
from gait_library.search.beam import search
from gait_library.search.route import direct_route, find_route, route_of_steps
from gait_library.search.rules import FAULTS, VALID, judge_stand
from gait_library.search.stepping import Aim, NextStep, Track, candidates, first_legs
from gait_library.search.track import MAX_ROWS, track_along, track_through
from gait_library.search.validator import validate, working_feet
from gait_library.settings import CrawlSettings, PlannerSettings
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import COST, REST, Terrain
from gait_library.terrain.mending import mended, with_floor_under
from gait_library.walking.motion import Motion

_NEAR = 0.25
"""m at size 1."""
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
        self.settings = settings or PlannerSettings.sized(robot.size)
        self._seen = self._ground = mended(height_map, robot.size)
        self.terrain = self._seen_terrain = Terrain(robot, self._seen, self.settings)
        """With the floor under the last start, where the map has none."""

    def plan(
        self, start: Pose2D | Stance, goal: Pose2D | PlanarPath, planner: str = DEFAULT_PLANNER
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
            steps, sources, fault, progress = self._footsteps(track, feet, planner, width)
            if fault == VALID:
                path = goal if isinstance(goal, PlanarPath) else None
                plan = self._validated(track, stance, steps, sources)
                return replace(plan, path=path, seconds=time.perf_counter() - began)
            x, y = track[progress, :2]
            dead_ends.append(tuple(track[min(progress + 15, len(track) - 1), :2]))
            if (share := progress / len(track)) > furthest:
                furthest = share
                reason = (
                    f"no plan: after {len(steps)} steps, at ({x:.2f}, {y:.2f}) and {share:.0%} of"
                    f" the way, {FAULTS[fault]}"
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
        return self._validated(track, stance, rows, [step.source for step in steps])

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
        unseen, unknown = (np.isnan(g.height_at(*feet.T[:2])) for g in (self._seen, self._ground))
        # With only some feet off the known ground, a pose is more likely a mistake.
        if not (unseen.all() if height is None else unseen.any()):
            self._ground, self.terrain = self._seen, self._seen_terrain
        elif unknown.any() and (ground := with_floor_under(self._seen, self.robot, pose, height)):
            self._ground, self.terrain = ground, Terrain(self.robot, ground, self.settings)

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
            turns = start.yaw + wrap_angle(goal.start.yaw - start.yaw) - goal.start.yaw
            routes.append(np.vstack([start, goal.poses + np.array([0.0, 0.0, turns])]))
            yield routes[0], width
        else:
            # A near goal is stepped to directly, sideways if need be.
            far = math.dist(start[:2], goal[:2]) > _NEAR * self.robot.size
            for _ in range(1 + _DETOURS if far else 0):
                route = find_route(self.terrain, start, goal, np.array(dead_ends).reshape(-1, 2))
                if route is None:
                    break
                routes.append(route)
                yield route, width
            yield direct_route(start, goal), width
        if routes:
            yield routes[0], _LAST_RESORT * width

    def _footsteps(self, track: Track, feet: Array, planner: str, width: int) -> Footsteps:
        model, grid = self.terrain.model, self.terrain.grid
        turns = [NextStep(leg, 0, 0) for leg in first_legs(model, track, feet)]
        if planner == "library" and self.adviser and width == self.settings.beam_width:
            found = Walk(self.terrain, track, self.adviser).footsteps(feet, turns[0])
            if found.fault == VALID:
                return found
        for first in turns:
            steps, fault, progress = search(model, grid, track, feet, first, len(track), width)
            if fault == VALID or len(steps) > 4:  # Otherwise another leg may get further.
                break
        sources: list[Source] = ["search"] * len(steps)
        return Footsteps(steps, sources, fault, progress)

    def _validated(
        self, track: Track, start: Stance, steps: Array, sources: Sequence[Source]
    ) -> Plan:
        footholds, poses, _, costs = validate(self.terrain, track, start, steps)
        ground = self._ground.height_at(steps[:, 1], steps[:, 2]).tolist()
        rows = zip(steps.tolist(), ground, sources, strict=True)
        named = tuple(Step(int(leg), x, y, z, source) for (leg, x, y), z, source in rows)
        return Plan(start, named, footholds, poses, track[:, :3].copy(), float(costs.sum()))


def warm_up(robot: Robot) -> None:
    """Loads every kernel, or compiles it on first use, so that no later request waits for that."""
    reach = robot.stance_radius + 0.2 * robot.size
    floor = HeightMap(np.zeros((2, 2)), (-reach, -reach), (2 * reach + 0.3 * robot.size, 2 * reach))
    planner = Planner(robot, floor)
    plan = planner.plan(Pose2D(), Pose2D(0.3 * robot.size))
    Motion.of(planner.terrain, plan, CrawlSettings.sized(robot.size))
    scene = Run.of(planner.terrain, plan).on(planner.terrain)
    placed(planner.terrain.model, scene.track, NextStep(0, 0, 0), 0.0, 0.0)
    Lessons.of(scene)
