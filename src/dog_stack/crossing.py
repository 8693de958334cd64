"""Crosses rough ground in a simulator, without ROS and as fast as it goes."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.kinds import DEFAULT_PLANNER
from dog_model.path import PlanarPath
from dog_model.plant import SimulatedPlant, Watcher
from dog_model.state import TICK, Pose2D
from dog_stack.plants import simulate
from dog_stack.trace import Trace
from gait_library.plan import NoPlanError, Plan, Stance
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings
from gait_library.walking.crawl import Crawl, Phase
from gait_library.walking.motion import Motion

GOAL_RADIUS = 0.03
"""The body has arrived when it comes this near the goal, m at size 1."""


@dataclass
class Crossing:
    height_map: HeightMap
    plans: list[Plan]
    """The first plan, then one for each time that the robot strayed."""
    trace: Trace = field(default_factory=Trace)
    arrival: float | None = None
    """When the body came within `GOAL_RADIUS`, s."""
    failure: str | None = None
    tick_seconds: list[float] = field(default_factory=list)
    """The computing time of each of the crawl's ticks."""

    @property
    def speed(self) -> float:
        """The distance from start to goal over the time to arrive, m/s; NaN after a failure."""
        if self.failure or not self.arrival:
            return math.nan
        first = self.plans[0]
        return math.dist(first.start.pose[:2], first.goal[:2]) / self.arrival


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
) -> Crossing:
    """One run in the world of `seed`. Without a first plan, it raises `NoPlanError`."""
    planner.stance_at(start)  # A bad start is refused before the robot is put there.
    with closing(simulate(planner.robot, engine, seed, start, planner.height_map)) as plant:
        crawl = Crawl(planner.robot, settings)
        run = _Run(plant, crawl, Crossing(planner.height_map, []), watcher)
        crossing = run.crossing
        while not crossing.failure and crawl.phase is not Phase.ARRIVED:
            began, state = time.process_time(), plant.read()
            if crossing.plans:
                goal = crossing.plans[-1].remaining(state.pose, crawl.steps_done)
            try:
                plan = planner.plan(Stance.measured(planner.robot, state), goal, method)
            except (NoPlanError, InputError) as error:
                if not crossing.plans:
                    raise
                crossing.failure = f"the robot strayed, and then found {error}"
                break
            motion = Motion.of(planner.terrain, plan, crawl.settings)
            if crossing.plans:  # The robot stands for as long as a new plan takes to compute.
                for _ in range(math.ceil((time.process_time() - began) / TICK)):
                    run.tick()
            crossing.plans.append(plan)
            if on_plan:
                on_plan(plan)
            run.walk(motion)
    return crossing


@dataclass
class _Run:
    plant: SimulatedPlant
    crawl: Crawl
    crossing: Crossing
    watcher: Watcher | None

    def walk(self, motion: Motion) -> None:
        crawl, crossing = self.crawl, self.crossing
        crawl.follow(motion)
        # A safety stop or a stalled clock must not keep the run going for ever.
        for _ in range(round(4 * motion.duration / TICK)):
            if crossing.failure or crawl.phase is not Phase.WALKING:
                break
            self.tick()
        if crossing.failure:
            return
        if crawl.phase is Phase.STRAYED:
            if len(crossing.plans) > crawl.settings.max_replans:
                crossing.failure = f"the robot strayed {len(crossing.plans)} times, and gave up"
        elif crossing.arrival is None:
            crossing.failure = "the robot stopped short of the goal"

    def tick(self) -> None:
        crossing, truth = self.crossing, self.plant.truth()
        crossing.trace.append(truth)
        if self.watcher:
            self.watcher(truth)
        now, plan = (len(crossing.trace) - 1) * TICK, crossing.plans[-1]
        near = math.dist(truth.position[:2], plan.goal[:2]) <= GOAL_RADIUS * self.crawl.robot.size
        if truth.fallen:
            crossing.failure = f"the robot fell after {now:.1f} s"
        elif near and crossing.arrival is None and len(plan.steps) - self.crawl.steps_done < 12:
            crossing.arrival = now
        state = self.plant.read()
        began = time.perf_counter()
        joints = self.crawl.step(state)
        crossing.tick_seconds.append(time.perf_counter() - began)
        self.plant.write(joints)
