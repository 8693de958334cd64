"""The `Controller`'s stages for rough ground. Importing them loads Numba, so few callers do."""

import math
from collections.abc import Sequence
from typing import Any

from dog_model.errors import RobotError
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.sensing.camera import CameraSettings
from dog_model.settings import Values
from dog_model.state import STILL, TICK, BodyVelocity, Pose2D, RobotState
from dog_sense.mapping import mapper
from dog_sense.mapping.settings import MapperSettings
from dog_stack.requests import Following, Request
from dog_stack.workers import ThreadWorker
from gait_library import planner
from gait_library.library import open_library
from gait_library.navigation.navigator import Activity, Navigator
from gait_library.navigation.replanning import Task
from gait_library.navigation.worker import Worker
from gait_library.node_settings import LibrarySettings
from gait_library.plan import check_finite, check_planner
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings, PlannerSettings
from omni_gait.gait import Gait
from omni_gait.kit import Kit

_BLEND = 0.2
"""How long the gait takes to fade in, s at size 1."""


class RoughGround:
    """The navigator, and the mapper that feeds it where no map is given."""

    def __init__(
        self,
        robot: Robot,
        values: Values,
        worker: Worker | None = None,
        model: Planner | None = None,
    ) -> None:
        """Every map is planned on as `model` plans on its own."""
        self.robot, self._values, self._planner = robot, values, model
        settings = CrawlSettings.of(robot, values.get(CrawlSettings.section))
        self.navigator = Navigator(robot, worker or ThreadWorker(), settings)
        self.mapper: mapper.Mapper | None = None
        """It is made for the first cloud, or the first goal without a map."""
        self.exploring = False
        """The last goal had no map."""
        self.has_legs = False
        """The navigator's commands count, and not the gait's."""
        self._blend_length, self._blend_ticks = round(_BLEND * math.sqrt(robot.size) / TICK), 0

    def mapping(self) -> mapper.Mapper:
        if self.mapper is None:
            size, values = self.robot.size, self._values
            mapper.warm_up(self.robot)
            self.mapper = mapper.Mapper(
                self.robot,
                MapperSettings.sized(size, values.get(MapperSettings.section)),
                CameraSettings.sized(size, values.get(CameraSettings.section)),
            )
        return self.mapper

    def placed(self, state: RobotState) -> RobotState:
        """Once a tick: from odom into the frame of the map that is walked on."""
        mapped = self.mapper.step(state) if self.mapper else state
        return mapped if self.exploring else state

    def release_legs(self, command: Sequence[float]) -> None:
        """The gait has them from now on. `command` is the navigator's last, rad."""
        self.has_legs, self._last_command, self._blend_ticks = False, command, self._blend_length
        self.navigator.let_go()

    def blended(self, targets: list[float]) -> list[float]:
        """The gait's, which start from its stance, faded in from where the navigator left off."""
        if not self._blend_ticks:
            return targets
        if self._blend_ticks == self._blend_length:
            self._gap = [old - new for old, new in zip(self._last_command, targets, strict=True)]
        self._blend_ticks -= 1
        share = self._blend_ticks / self._blend_length
        return [target + share * gap for target, gap in zip(targets, self._gap, strict=True)]

    def request(
        self, kit: Kit, aim: Pose2D | PlanarPath, ground: HeightMap | None, method: str
    ) -> "Navigating":
        """Checks the goal, and prepares the map."""
        check_planner(method)
        goal = aim.goal if isinstance(aim, PlanarPath) else aim
        check_finite("the goal", *goal)
        ready = self._planner_on(ground or planner.level_floor(self.robot))
        if ground is None:
            self.mapping()
        else:
            ready.check_goal(goal)
        cruising = self.navigator.crawl.settings.cruise and kit.takes_velocity
        return Navigating(self, kit, Task(aim, method, ground is None, cruising), ready)

    def _planner_on(self, ground: HeightMap) -> Planner:
        if self._planner is None:
            planner.warm_up(self.robot)
            values = self._values.get(PlannerSettings.section)
            file = LibrarySettings.sized(1.0, self._values.get(LibrarySettings.section)).path
            library = open_library(self.robot, file)
            settings = PlannerSettings.of(self.robot, values)
            self._planner = Planner(self.robot, ground, library, settings)
        elif self._planner.height_map is not ground:
            self._planner = self._planner.on(ground)
        return self._planner


class Navigating(Request):
    """The navigator has the legs, but for stretches of open floor, which the trot follows."""

    on_map = True

    def __init__(self, stages: RoughGround, kit: Kit, task: Task, ready: Planner) -> None:
        self._stages, self._kit, self._planner = stages, kit, ready
        self._task: Task | None = task
        self._following: Following | None = None
        self._blind_ticks, self._phase = 0, 0.0

    def step(self, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        stages, navigator = self._stages, self._stages.navigator
        if task := self._task:
            self.plans_steps = stages.has_legs
            if not (stages.has_legs or gait.standing):
                return STILL
            if task.exploring and not stages.mapping().frames:
                self._blind_ticks += 1
                if self._blind_ticks * TICK > stages.mapping().settings.timeout:
                    raise RobotError("there is no map, and `see` has had no cloud of a recent time")
                return STILL
            stages.exploring, self._task = task.exploring, None
            navigator.go(
                task, self._planner, stages.mapping().height_map if task.exploring else None
            )
        if navigator.activity is Activity.FAILED:
            raise RobotError(str(navigator.error))
        self.done = navigator.activity is Activity.ARRIVED
        self.plans_steps = navigator.activity is not Activity.CRUISING
        if self.plans_steps or stages.has_legs:
            return STILL
        self._following = self._following or Following(self._kit, navigator.open_path, None)
        if not self._following.done:
            return self._cruise(self._following, state, gait)
        if gait.standing:
            self._following = None
            navigator.resume()
        return STILL

    def _cruise(self, following: Following, state: RobotState, gait: Gait[Any]) -> BodyVelocity:
        velocity, navigator, status = (
            following.step(state, gait),
            self._stages.navigator,
            gait.status,
        )
        last, self._phase = self._phase, status.phase % 0.5
        if not (navigator.changeover and following.follower):
            return velocity
        way_left = following.follower.distance_to_goal
        all_down = self._phase < last  # One pair has landed, and the other is about to lift.
        if all_down and navigator.changeover.is_reached(state, way_left):
            navigator.take_over(state, status.command)
        if navigator.activity is Activity.WALKING:
            self.plans_steps, self._following = True, None
        return navigator.changeover.slowed(velocity, way_left)
