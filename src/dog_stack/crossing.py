"""Crosses rough ground in a simulator, without ROS and as fast as it goes."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.plant import Watcher
from dog_model.sensing.camera import CameraSettings
from dog_model.settings import Values
from dog_model.shared_settings import SharedSettings
from dog_model.state import TICK, Pose2D
from dog_sim_bridge.simulation.camera import DepthCamera
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.rough_ground import RoughGround
from dog_stack.runs.trace import Trace
from dog_stack.workers import ChargedWorker
from gait_library.plan import Plan
from gait_library.planner import Planner, warm_up
from gait_library.settings import CrawlSettings
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy

GOAL_RADIUS = 0.03
"""The body has arrived when it comes this near the goal, m at size 1; twice that without mocap."""
_LEAST_TIME, _SLOWEST = 120.0, 0.01
"""A run is given up after this time, s, plus that of its way at this speed, m/s at size 1."""


@dataclass
class Crossing:
    height_map: HeightMap
    """The true ground."""
    distance: float
    """From start to goal, m."""
    plans: list[Plan] = field(default_factory=list)
    """Each starts from a stance that the one before it reached."""
    replans: int = 0
    """How often the robot had to stand for a new plan."""
    trace: Trace = field(default_factory=Trace)
    arrival: float | None = None
    """When the body came within the goal's radius, s."""
    failure: str | None = None
    plan_times: list[float] = field(default_factory=list)
    """When each plan was taken up, s."""
    maps: list[tuple[float, HeightMap]] = field(default_factory=list)
    """With a camera, the time and the robot's own map for each plan."""
    tilt_errors: list[float] = field(default_factory=list)
    """Off the planned roll and pitch, at each tick of planned steps, rad."""
    planning_seconds: float = 0.0
    """All computing time off the loop."""
    tick_seconds: list[float] = field(default_factory=list)
    plan_seconds: list[float] = field(default_factory=list)
    frame_seconds: list[float] = field(default_factory=list)
    """The computing time of each tick, each plan made while walking, and each camera frame."""

    @property
    def speed(self) -> float:
        """The distance from start to goal over the time to arrive, m/s; NaN after a failure."""
        return math.nan if self.failure or not self.arrival else self.distance / self.arrival


def cross(
    planner: Planner,
    start: Pose2D,
    goal: Pose2D | PlanarPath,
    method: str = DEFAULT_PLANNER,
    engine: str = "pybullet",
    seed: int = 0,
    watcher: Watcher | None = None,
    on_plan: Callable[[Plan], None] | None = None,
    settings: CrawlSettings | None = None,
    *,
    camera: bool = False,
    ground: HeightMap | None = None,
    values: Values | None = None,
    on_map: Callable[[HeightMap], None] | None = None,
) -> Crossing:
    """One run in the world of `seed`. Without a first plan, it raises `NoPlanError`.

    `ground` is the true one, if the planner's map is not. With a `camera`, the robot is given no
    map, and `on_map` is shown its own with each plan. `values` are those of a parameter file.
    """
    robot, ground, values = planner.robot, ground or planner.height_map, values or {}
    planner.stance_at(start)  # A bad start is refused before the robot is put there.
    warm_up(robot)
    shared = SharedSettings.sized(1.0, values.get(SharedSettings.section))
    kit, worker = Kit.of(robot, shared.gait, values), ChargedWorker()
    controller = Controller.of(kit, choose_policy(kit, None, shared.basis))
    controller.rough_ground = stages = RoughGround(robot, values, worker, planner)
    stages.navigator.crawl.settings = settings or stages.navigator.crawl.settings
    controller.estimator.start_at(start, ground)
    controller.cross(goal, None if camera else planner.height_map, method)
    eye = None
    if camera:
        mount = CameraSettings.sized(robot.size, values.get(CameraSettings.section))
        eye = DepthCamera(robot, seed, ground, mount)
    with closing(Simulator(robot, engine, seed, start, ground)) as plant:
        run = _Run(plant, eye, controller, worker, start, goal, ground)
        while run.observe(watcher):
            if (plan := run.tick()) and on_plan:
                on_plan(plan)
            if plan and on_map and camera:
                on_map(run.crossing.maps[-1][1])
    crossing, error = run.crossing, stages.navigator.error
    if error and not crossing.plans and not camera:
        raise error
    crossing.replans = stages.navigator.replans
    crossing.planning_seconds = worker.total_seconds
    return crossing


class _Run:
    def __init__(
        self,
        plant: Simulator,
        eye: DepthCamera | None,
        controller: Controller,
        worker: ChargedWorker,
        start: Pose2D,
        goal: Pose2D | PlanarPath,
        ground: HeightMap,
    ) -> None:
        robot, self._on_path = controller.kit.robot, isinstance(goal, PlanarPath)
        self._plant, self._eye, self._controller, self._worker = plant, eye, controller, worker
        self._goal = goal.goal if isinstance(goal, PlanarPath) else goal
        self.crossing = Crossing(ground, math.dist(start[:2], self._goal[:2]))
        self._radius = GOAL_RADIUS * robot.size * (1 if robot.sensors.pose else 2)
        way = goal.length if isinstance(goal, PlanarPath) else self.crossing.distance
        self._time_limit = _LEAST_TIME + way / (_SLOWEST * math.sqrt(robot.size))

    def observe(self, watcher: Watcher | None) -> bool:
        """Records the true state, and tells whether the run goes on."""
        crossing, truth = self.crossing, self._plant.truth()
        crossing.trace.append(truth)
        if watcher:
            watcher(truth)
        now, away = (len(crossing.trace) - 1) * TICK, math.dist(truth.position[:2], self._goal[:2])
        if away <= self._radius and crossing.arrival is None:
            crossing.arrival = now
        elif away > 2 * self._radius and self._on_path:  # A path may pass its own end.
            crossing.arrival = None
        if truth.fallen:
            crossing.failure = f"the robot fell after {now:.1f} s"
        elif now > self._time_limit:
            crossing.failure = f"the robot had not arrived after {now:.0f} s"
        elif self._controller.busy:
            return True
        else:
            short = "the robot stopped short of the goal" if crossing.arrival is None else None
            crossing.failure = self._controller.failure or short
        return False

    def tick(self) -> Plan | None:
        """Gives the plan that the robot has just taken up, if any."""
        crossing, controller, worker = self.crossing, self._controller, self._worker
        if self._eye and (frame := self._eye.step(self._plant.truth())):
            began = time.thread_time()
            controller.see(frame.points, frame.time)
            crossing.frame_seconds.append(time.thread_time() - began)
        state, began, worked = self._plant.read(), time.thread_time(), worker.total_seconds
        commands = controller.step(state)
        crossing.tick_seconds.append(time.thread_time() - began - worker.total_seconds + worked)
        self._plant.write(commands)
        navigator = controller.rough_ground.navigator
        if navigator.stepping:
            crossing.tilt_errors.append(navigator.crawl.tilt_error)
        plan = navigator.plan
        if plan is None or (crossing.plans and plan is crossing.plans[-1]):
            return None
        crossing.plans.append(plan)
        crossing.plan_times.append(now := len(crossing.trace) * TICK)
        if self._eye:
            crossing.maps.append((now, navigator.replanner.planner.height_map))
        if navigator.crawl.beats_begun:
            crossing.plan_seconds.append(worker.seconds)
        return plan
