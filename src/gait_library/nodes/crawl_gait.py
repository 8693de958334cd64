"""Wraps the navigator: walks to a goal over the terrain, and plans again as maps arrive."""

from array import array
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from geometry_msgs.msg import PoseStamped
from omnidog import msg
from omnidog.action import WalkFootsteps
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from dog_model.allowance import Allowance
from dog_model.errors import InputError, RobotError
from dog_model.geometry.frames import seen_from
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.state import Pose2D, RobotState
from dog_ros.background import Background
from dog_ros.control.actions import MotionAction, NoControlError
from dog_ros.frames import FrameError, Frames
from dog_ros.messages import state_from_message
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import RELIABLE, SENSOR
from dog_ros.settings_topic import follow_settings
from gait_library.library import open_library
from gait_library.navigation.navigator import Activity, Navigator
from gait_library.navigation.replanning import GivenSteps, Task
from gait_library.node_settings import LibrarySettings
from gait_library.nodes import messages
from gait_library.nodes.map_feed import MapFeed
from gait_library.nodes.plan_client import PlanClient, plan_request
from gait_library.nodes.trot_guard import FramedMap, TrotGuard
from gait_library.nodes.worker import NodeWorker
from gait_library.plan import check_finite, check_planner
from gait_library.planner import Planner, warm_up
from gait_library.settings import CrawlSettings, PlannerSettings
from gait_library.terrain.mending import mended

_OBEYED = ("idle", "stopping", "crawl")
"""In any other mode the gate, or the trot, has the legs."""
_HOLD_TICKS = 15
"""The gate takes up commands only after some that are constant."""
_REFRESH_PERIOD = 0.05
"""For the transform to the terrain's frame, s."""

_warm_up_once, _library = cache(warm_up), cache(open_library)


@dataclass
class _Job:
    task: Task
    planner: Planner
    frame: str
    asked: bool = False
    """Its first steps have been sent for."""
    under_way: bool = False
    """The navigator has it."""


class CrawlGait(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("crawl_gait", **options)
        self._settings = self.declare_settings(
            CrawlSettings.of(self.robot),
            self._on_settings,
            lambda settings: settings.checked_for(self.robot.size),
        )
        self._planning = PlannerSettings.of(self.robot)
        self._library_file: Path | None = None
        self._frames, self._background = Frames(self), Background(self)
        self.navigator = Navigator(self.robot, NodeWorker(self, self._background), self._settings)
        self.allowance.follow(lambda _: self._on_settings(self._settings))
        # A thread of its own, since the guard's maps must not wait behind the planners.
        self._maps = MapFeed(self, Background(self), self._mend, self._on_map)
        self._server, self._guard = PlanClient(self), TrotGuard(self, self._frames)
        self._odom, self._odom_height = Pose2D(), 0.0
        """Where odom lies in the terrain's frame. Localisation may move it on the way."""
        self._state: RobotState | None = None
        """In odom."""
        self._held_ticks, self._landing = 0, False
        self._command = JointState(header=Header(frame_id=self.base_frame))
        self._command.name = list(self.robot.joint_names)
        self._to_command = self.create_publisher(JointState, "joint_commands", RELIABLE)
        self.action = MotionAction(
            self, WalkFootsteps, "walk_footsteps", "crawl", self._prepare, self._on_end
        )
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR)
        self.create_subscription(PoseStamped, "crawl_goal", self._on_goal, RELIABLE)
        follow_settings(self, "planner_settings", self._on_planner_settings)
        follow_settings(self, "library_settings", self._on_library_settings)
        self.every(_REFRESH_PERIOD, self._refresh)

    def _on_state(self, message: msg.RobotState) -> None:
        self._state, authority = state_from_message(message), self.action.claim.authority
        self._guard.watch(self._state, authority.gait == "trot")
        # The gate lets a robot that is stopped in mid-stride put its feet down and brake.
        landing = self._held_ticks > 0 and authority.mode == "stopped" and self.navigator.land()
        # It may have frozen the legs instead, so a landing must not outlast the stop.
        obeyed, self._landing = authority.mode in _OBEYED and not self._landing, landing
        if authority.gait != "crawl" or not (landing or obeyed):
            if self._held_ticks:  # Forget the motion, so that nothing resumes after a stop.
                self._held_ticks = 0
                self.navigator.let_go()
            return
        self._held_ticks += 1
        commands = self.navigator.step(seen_from(self._odom, self._state, self._odom_height))
        self._command.header.stamp = message.header.stamp
        self._command.position = array("d", commands)
        self._to_command.publish(self._command)
        if (job := self.action.job) and self._held_ticks >= _HOLD_TICKS:
            self._attend(job)

    def _attend(self, job: _Job) -> None:
        navigator = self.navigator
        if not job.under_way:
            if not (job.asked or navigator.busy):
                job.asked = True
                self.executor.create_task(self._set_off(job))
        elif navigator.error:
            self.action.fail(navigator.error)
        elif navigator.activity is Activity.ARRIVED:
            self.action.succeed()
        elif navigator.plan:
            done, planned = navigator.steps_done, navigator.steps_planned
            self.action.feedback(
                steps_done=done, steps_left=planned - done, replans=navigator.replans
            )

    async def _prepare(self, goal: WalkFootsteps.Goal) -> _Job:
        """Checks what it can without a stance: the robot may still be walking."""
        check_planner(method := goal.planner or DEFAULT_PLANNER)
        height_map, frame = await self._maps.newest()
        if self._state is None:
            raise NoControlError("nothing has arrived on robot_state; is the driver running?")
        self._frames.locate(self.odom_frame, frame)
        planner = await self._background.run(partial(self._planner_on, height_map, self._planning))
        task = Task(None, method, exploring=self._maps.grows)
        if goal.steps:
            given = await self._background.run(lambda: _given_steps(goal))
            return _Job(replace(task, given=given), planner, frame)
        aim, aim_frame = await self._background.run(lambda: messages.read_aim(goal))
        aim = messages.place_aim(aim, aim_frame, self._frames, frame)
        end = aim.goal if isinstance(aim, PlanarPath) else aim
        check_finite("the goal", *end)
        if not task.exploring:
            await self._background.run(lambda: planner.check_goal(end))
        return _Job(replace(task, aim=aim), planner, frame)

    def _planner_on(self, height_map: HeightMap, settings: PlannerSettings) -> Planner:
        _warm_up_once(self.robot)
        return Planner(self.robot, height_map, _library(self.robot, self._library_file), settings)

    async def _set_off(self, job: _Job) -> None:
        """On a whole map, the first plan is footstep_server's, whose library learns from it."""
        task = job.task
        try:
            self._odom, self._odom_height = self._frames.place(self.odom_frame, job.frame)
            if task.aim is not None and not task.exploring:
                ask = partial(plan_request, task.aim, job.frame, task.method)
                answer = await self._server.ask(await self._background.run(ask))
                task = replace(task, given=await self._background.run(lambda: _given_steps(answer)))
        except (InputError, RobotError) as error:
            if self.action.job is job:
                self.action.fail(error)
            return
        if self.action.job is job:
            job.under_way = True
            self.navigator.go(task, job.planner, partial(self._newest_map, job))

    def _newest_map(self, job: _Job) -> HeightMap:
        terrain = self._guard.terrain
        if isinstance(terrain, InputError):
            raise InputError(str(terrain))
        if terrain and terrain.frame != job.frame:
            raise FrameError(f"the terrain's frame changed from {job.frame} to {terrain.frame}")
        return terrain.height_map if terrain else job.planner.height_map

    def _on_end(self, job: _Job) -> dict[str, Any]:
        self.navigator.stop()
        return {"replans": self.navigator.replans if job.under_way else 0}

    def _on_goal(self, goal: PoseStamped) -> None:
        self.executor.create_task(self.action.submit(WalkFootsteps.Goal(goal=goal)))

    def _mend(self, height_map: HeightMap, frame: str) -> FramedMap:
        """As the planner does, or a sensor's noise would look like rough ground to the guard."""
        return FramedMap(mended(height_map, self.robot.size), frame)

    def _on_map(self, terrain: FramedMap | InputError) -> None:
        self._guard.terrain = terrain

    def _refresh(self) -> None:
        if job := self.action.job:
            try:
                self._odom, self._odom_height = self._frames.place(self.odom_frame, job.frame)
            except FrameError as error:
                self.action.fail(error)

    def _on_settings(self, settings: CrawlSettings) -> None:
        self._settings = settings
        self.navigator.crawl.settings = settings.allowed(self.allowance.latest or Allowance())

    def _on_planner_settings(self, values: dict[str, Any]) -> None:
        """They apply from the next goal."""
        self._planning = PlannerSettings.of(self.robot, values)

    def _on_library_settings(self, values: dict[str, Any]) -> None:
        self._library_file = LibrarySettings.sized(1.0, values).path


def _given_steps(source: Any) -> GivenSteps:
    """Those of a goal, or of footstep_server's answer."""
    steps = messages.steps_from_message(source.steps)
    return GivenSteps(steps, *messages.body_from_message(source.body))


def main() -> None:
    run_node(CrawlGait)
