"""Walks footsteps over the terrain, and asks for new ones when the robot has strayed."""

from array import array
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from geometry_msgs.msg import PoseStamped
from omnidog import msg
from omnidog.action import WalkFootsteps
from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from dog_model.allowance import Allowance
from dog_model.errors import InputError, RobotError
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.state import Pose2D, RobotState
from dog_ros.actions import MotionAction, NoControlError
from dog_ros.background import Background
from dog_ros.frames import FrameError, Frames, seen_from
from dog_ros.messages import state_from_message
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import RELIABLE, SENSOR
from dog_ros.settings_topic import follow_settings
from gait_library.nodes import messages
from gait_library.nodes.map_feed import MapFeed
from gait_library.nodes.plan_client import PlanClient, plan_request
from gait_library.nodes.terrain_feed import TerrainFeed
from gait_library.nodes.trot_guard import FramedMap, TrotGuard
from gait_library.plan import NoPlanError, Plan, Stance, check_planner
from gait_library.settings import CrawlSettings, PlannerSettings
from gait_library.terrain.changes import SAME_PLACE, ground_changed
from gait_library.terrain.mending import mended
from gait_library.walking.crawl import Crawl, Phase
from gait_library.walking.motion import Motion

_OBEYED = ("idle", "stopping", "crawl")
"""In any other mode the gate, or the trot, has the legs."""
_HOLD_TICKS = 15
"""The gate takes up commands only after some that are constant."""
_REFRESH_PERIOD = 0.2
"""For the transform to the terrain's frame, s."""


@dataclass
class _Job:
    aim: Pose2D | PlanarPath | None
    """What the next plan is for; None while the goal's own steps are still to be walked."""
    goal: WalkFootsteps.Goal
    frame: str
    plan: Plan | None = None
    """The one being walked, or the last."""
    planned_on: HeightMap | None = None
    planning: bool = False
    checking: bool = False
    replans: int = 0
    earlier_steps: int = 0


class CrawlGait(DogNode):
    def __init__(self, **options: Any) -> None:
        super().__init__("crawl_gait", **options)
        self._settings = self.declare_settings(CrawlSettings, self._on_settings)
        self.crawl = Crawl(self.robot, self._settings)
        self.allowance.follow(lambda _: self._on_settings(self._settings))
        self._frames, self._background = Frames(self), Background(self)
        self._terrain = TerrainFeed(self, self._background)
        self._watcher = Background(self)
        """For what must not wait behind the planners."""
        self._maps = MapFeed(self, self._watcher, self._mend, self._on_map)
        self._server, self._guard = PlanClient(self), TrotGuard(self, self._frames)
        self._odom, self._odom_height = Pose2D(), 0.0
        """Where odom lies in the terrain's frame. Localisation may move it on the way."""
        self._state: RobotState | None = None
        """In odom."""
        self._held_ticks = 0
        self._command = JointState(header=Header(frame_id=self.base_frame))
        self._command.name = list(self.robot.joint_names)
        self._to_command = self.create_publisher(JointState, "joint_commands", RELIABLE)
        self.action = MotionAction(
            self, WalkFootsteps, "walk_footsteps", "crawl", self._prepare, self._on_end
        )
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR)
        self.create_subscription(PoseStamped, "crawl_goal", self._on_goal, RELIABLE)
        follow_settings(self, "planner_settings", self._on_planner_settings)
        self.every(_REFRESH_PERIOD, self._refresh)

    def _on_state(self, message: msg.RobotState) -> None:
        self._state = state_from_message(message)
        state, authority = self._seen(), self.action.claim.authority
        self._guard.watch(self._state, authority.gait == "trot")
        if authority.gait != "crawl" or authority.mode not in _OBEYED:
            if self._held_ticks:  # Forget the motion, so that nothing resumes after a stop.
                self.crawl, self._held_ticks = Crawl(self.robot, self.crawl.settings), 0
            return
        self._held_ticks += 1
        self._command.header.stamp = message.header.stamp
        self._command.position = array("d", self.crawl.step(state))
        self._to_command.publish(self._command)
        if (job := self.action.job) and self._held_ticks >= _HOLD_TICKS:
            self._attend(job)

    def _attend(self, job: _Job) -> None:
        if job.planning:
            return
        if self.crawl.phase is Phase.WALKING:
            if job.plan:
                self.action.feedback(
                    steps_done=job.earlier_steps + self.crawl.steps_done,
                    steps_left=len(job.plan.steps) - self.crawl.steps_done,
                    replans=job.replans,
                )
        elif job.plan and self.crawl.phase is Phase.ARRIVED:
            self.action.succeed()
        elif job.plan and job.replans >= self.crawl.settings.max_replans:
            self.action.fail(RobotError(f"the robot strayed {job.replans + 1} times, and gave up"))
        else:
            job.planning = True
            self.executor.create_task(self._walk_on(job))

    async def _prepare(self, goal: WalkFootsteps.Goal) -> _Job:
        """Checks what it can without a stance: the robot may still be walking."""
        check_planner(goal.planner or DEFAULT_PLANNER)
        ground = await self._terrain.newest()
        if self._state is None:
            raise NoControlError("nothing has arrived on robot_state; is the driver running?")
        self._frames.locate(self.odom_frame, ground.frame)
        if goal.steps:
            await self._background.run(lambda: messages.steps_from_message(goal.steps))
            return _Job(None, goal, ground.frame)
        given, frame = await self._background.run(lambda: messages.read_aim(goal))
        aim = messages.place_aim(given, frame, self._frames, ground.frame)
        end = aim.goal if isinstance(aim, PlanarPath) else aim
        await self._background.run(lambda: ground.planner.check_goal(end))
        return _Job(aim, goal, ground.frame)

    async def _walk_on(self, job: _Job) -> None:
        """Gets the job's next plan while the robot stands, and starts on it."""
        try:
            self._odom, self._odom_height = self._frames.place(self.odom_frame, job.frame)
            if job.plan:
                job.aim = job.plan.remaining(self._seen().pose, self.crawl.steps_done)
                job.replans += 1
                job.earlier_steps += self.crawl.steps_done
            plan, motion, height_map = await self._next_motion(job)
        except (InputError, RobotError) as error:
            if self.action.job is job:
                self.action.fail(error)
            return
        if self.action.job is job:
            job.plan, job.planned_on, job.planning = plan, height_map, False
            self.crawl.follow(motion)
            self._check_ground(job)  # A map may have come while it planned.

    async def _next_motion(self, job: _Job) -> tuple[Plan, Motion, HeightMap]:
        """The validator sees every plan here, whoever made it."""
        source, aim = job.goal, job.aim
        if aim is not None:
            request = await self._background.run(
                lambda: plan_request(aim, job.frame, source.planner)
            )
            source = await self._server.ask(request)
        ground, settings = await self._terrain.newest(), self.crawl.settings
        stance = Stance.measured(self.robot, self._seen())
        if ground.frame != job.frame:
            raise FrameError(f"the terrain's frame changed from {job.frame} to {ground.frame}")
        planned, route = messages.body_from_message(source.body)
        if planned and np.abs(planned.feet - stance.feet).max() < SAME_PLACE * self.robot.size:
            stance = planned  # Sensor noise must not undo a plan that only just fits.

        def lay_out() -> tuple[Plan, Motion, HeightMap]:
            try:
                steps = messages.steps_from_message(source.steps)
                plan = ground.planner.adopt(stance, steps, route=route)
            except NoPlanError as error:
                raise InputError(f"from where the robot stands, {error}") from None
            plan = replace(plan, path=aim if isinstance(aim, PlanarPath) else None)
            seen = self._mend(ground.planner.height_map, ground.frame).height_map
            return plan, Motion.of(ground.planner.terrain, plan, settings), seen

        return await self._background.run(lay_out)

    def _seen(self) -> RobotState:
        """The newest state, in the terrain's frame."""
        assert self._state is not None  # No job is made before the first state.
        return seen_from(self._odom, self._state, self._odom_height)

    def _on_end(self, job: _Job) -> dict[str, Any]:
        self.crawl.stop()
        return {"replans": job.replans}

    def _on_goal(self, goal: PoseStamped) -> None:
        self.executor.create_task(self.action.submit(WalkFootsteps.Goal(goal=goal)))

    def _mend(self, height_map: HeightMap, frame: str) -> FramedMap:
        """As the planner does, or a sensor's noise would look like rough or changing ground."""
        return FramedMap(mended(height_map, self.robot.size), frame)

    def _on_map(self, terrain: FramedMap | InputError) -> None:
        self._guard.terrain = terrain
        if job := self.action.job:
            self._check_ground(job)

    def _check_ground(self, job: _Job) -> None:
        if job.plan and not (job.planning or job.checking):
            job.checking = True
            self.executor.create_task(self._stop_if_ground_changed(job))

    async def _stop_if_ground_changed(self, job: _Job) -> None:
        """Against the map of the plan, so that small changes add up. A new plan follows."""
        checked = None
        while checked != (wanted := (job.plan, self._guard.terrain)):
            plan, terrain = checked = wanted
            assert plan and job.planned_on
            changed = not isinstance(terrain, FramedMap) or terrain.frame != job.frame
            if isinstance(terrain, FramedMap) and not changed:
                ahead = plan.poses[max(self.crawl.steps_done - 1, 0) :]
                changed = await self._watcher.run(
                    partial(ground_changed, self.robot, ahead, job.planned_on, terrain.height_map)
                )
            if changed and self.action.job is job and job.plan is plan and not job.planning:
                self.crawl.stop()
        job.checking = False

    def _refresh(self) -> None:
        if job := self.action.job:
            try:
                self._odom, self._odom_height = self._frames.place(self.odom_frame, job.frame)
            except FrameError as error:
                self.action.fail(error)

    def _on_settings(self, settings: CrawlSettings) -> None:
        self._settings = settings
        self.crawl.settings = settings.allowed(self.allowance.latest or Allowance())

    def _on_planner_settings(self, values: dict[str, Any]) -> None:
        self._terrain.configure(PlannerSettings.sized(self.robot.size, values))


def main() -> None:
    run_node(CrawlGait)
