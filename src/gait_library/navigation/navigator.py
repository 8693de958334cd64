"""The stage that takes the robot to a goal over rough ground, planning as it walks."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from typing import Any

import numpy as np

from dog_model.errors import InputError, RobotError
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import Pose2D, RobotState
from gait_library.navigation.changeover import Changeover
from gait_library.navigation.joint_offsets import JointOffsets
from gait_library.navigation.map_height import MapHeight
from gait_library.navigation.map_offset import CONTACTS
from gait_library.navigation.replanning import Cruise, Itinerary, Replanner, Task
from gait_library.navigation.worker import Worker
from gait_library.plan import NoPlanError, Plan, Stance
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings
from gait_library.walking.crawl import Crawl, CrawlState

_NOTICE = 0.22
"""Steps that end within this time, s at size 1, plus that of planning, are no longer changed."""
_LOOKS, _LOOKING = 3, 0.5
"""Where maps keep coming, it tries this often from one stand, this many seconds apart."""
_DEAD_ENDS = 5
"""It gives up sooner where it runs out of ground, since shuffling at an edge invites a fall."""
_STRANDED = 0.25
"""A robot that comes to rest tilted so far off its path, rad, would fall at its next step."""
_ARRIVED, _HEADWAY = 0.02, 0.3
"""How near the goal it must end; and the gain that forgives earlier stops, m at size 1."""


class Activity(Enum):
    IDLE = "idle"
    PLANNING = "planning"
    """It stands until it has a plan."""
    WALKING = "walking"
    CRUISING = "cruising"
    """The caller trots along `Navigator.open_path`, and calls `take_over` or else `resume`."""
    ARRIVED = "arrived"
    FAILED = "failed"


class Navigator:
    """States are in the map frame. However a goal ends, the robot comes to a stand."""

    def __init__(self, robot: Robot, worker: Worker, settings: CrawlSettings | None = None) -> None:
        self.robot, self.crawl = robot, Crawl(robot, settings)
        self.activity = Activity.IDLE
        self.error: InputError | RobotError | None = None
        """Why it has failed."""
        self.replans = 0
        """How often it has had to stand for a new plan, on the way to this goal."""
        self._steps_before_plan = self._earlier_steps = 0
        self.offsets, self._height = JointOffsets(robot), MapHeight(robot)
        self._worker, self._asked = worker, math.nan
        self._itinerary: Itinerary | None = None
        self.changeover: Changeover | None = None
        """Where planned steps follow on the present cruise, if they do."""

    @property
    def busy(self) -> bool:
        working = self.activity in (Activity.PLANNING, Activity.WALKING, Activity.CRUISING)
        return working or self.stepping

    @property
    def stepping(self) -> bool:
        return self.crawl.state is not CrawlState.STANDING

    @property
    def cruising(self) -> bool:
        return self.activity is Activity.CRUISING

    @property
    def plan(self) -> Plan | None:
        """The newest for this goal."""
        return self._itinerary.plan if self._itinerary else None

    @property
    def steps_done(self) -> int:
        """Since the goal was given."""
        return self._earlier_steps + self.crawl.steps_done * (self.activity is Activity.WALKING)

    @property
    def steps_planned(self) -> int:
        """Those that are done, and those of the plan that is being walked."""
        if self.plan and self.activity is Activity.WALKING:
            return self._steps_before_plan + len(self.plan.steps)
        return self.steps_done

    @property
    def open_path(self) -> PlanarPath:
        return self._cruise.path

    def go(
        self, task: Task, planner: Planner, ground: Callable[[], HeightMap] | None = None
    ) -> None:
        """In place of any earlier goal. `ground` gives the newest map, if it may change."""
        self.stop()
        self.replanner, self._task = Replanner(planner, task), task
        self._ground = ground or (lambda: planner.height_map)
        self._first_map = planner.height_map
        self._contacts: deque[np.ndarray] = deque(maxlen=CONTACTS)
        self._itinerary, self.error = None, None
        self.replans = self._steps_before_plan = self._earlier_steps = self._setbacks = 0
        self._nearest, self._latency = math.inf, 0.0
        self._stand()

    def stop(self) -> None:
        """Gives the goal up. The feet that are in the air land first."""
        self.crawl.stop()
        self.activity = Activity.IDLE

    def square_up(self, pose: Pose2D) -> bool:
        """If a stop has left it in mid-stride, steps into the usual stance. Tells if it does."""
        if self.activity is Activity.IDLE and self.crawl.stopping:
            self.go(Task(pose, self._task.method), self.replanner.planner)
        return self.activity in (Activity.PLANNING, Activity.WALKING)

    def land(self) -> bool:
        """After a stop of the gate's: lifts no other foot. Tells whether it is still moving."""
        self.stop()
        self.crawl.stop(after=0)
        return self.stepping

    def let_go(self) -> None:
        """Something else moves the legs now, so it forgets how it held them."""
        self.crawl = self.crawl.afresh()

    def resume(self) -> None:
        """The trot stands at the end of `open_path`."""
        if self._cruise.rest:
            self._stand()
        else:
            self.activity = Activity.ARRIVED

    def take_over(self, state: RobotState, joints: Sequence[float]) -> None:
        """The trot is at `changeover`, with all feet down at `joints`, rad. It may have a plan."""
        if self._worker.ready(state.time) and (way := self._worker.result()):
            if not self.robot.sensors.pose:  # The height has drifted over the cruise.
                self._height.stand(state, self.replanner.planner.terrain)
            self.let_go()
            self._begin(way)
            self.crawl.take_over(way.motion, self._height.corrected(state), joints)

    def step(self, state: RobotState) -> list[float]:
        """Once a tick. Twelve joint commands, rad."""
        if self.robot.sensors.pose:
            self.offsets.update(state, self.crawl.bearing)
            state = self.offsets.corrected(state)
        else:
            state = self._on_the_ground(state)
        try:
            if self.activity is Activity.PLANNING:
                self._await_plan(state)
            elif self.activity is Activity.WALKING and self._itinerary:
                self._walk(state, self._itinerary)
        except (InputError, RobotError) as error:
            self.stop()
            self.activity, self.error = Activity.FAILED, error
        return list((self.crawl.step(state) - self.offsets.angles).tolist())

    def _on_the_ground(self, state: RobotState) -> RobotState:
        if self.activity is Activity.WALKING:
            self._height.walk(state, self.replanner.planner.terrain, self.crawl.bearing)
        elif self.activity is Activity.PLANNING and math.isnan(self._asked) and not self.stepping:
            self._height.stand(state, self.replanner.planner.terrain)
        return self._height.corrected(state)

    def _stand(self) -> None:
        self.activity, self._asked = Activity.PLANNING, math.nan
        self._looks, self._next_look = 0, -math.inf

    def _ask(self, time: float, work: Callable[..., Any], *arguments: Any) -> None:
        self._asked, contacts = time, np.array(self._contacts)
        self._worker.start(partial(work, self._ground(), contacts, *arguments), time)

    def _await_plan(self, state: RobotState) -> None:
        crawl = self.crawl
        if (
            math.isnan(self._asked)
            and crawl.state is CrawlState.STANDING
            and state.time >= self._next_look
        ):
            stance = Stance.measured(self.robot, state)
            down = stance.feet[np.array(state.contacts, bool)]
            self._contacts.extend(down if len(down) else stance.feet)
            self._ask(state.time, self.replanner.set_off, stance, crawl.settings)
        if math.isnan(self._asked) or not self._worker.ready(state.time):
            return
        self._asked = math.nan
        try:
            way = self._worker.result()
        except NoPlanError:
            self._looks, self._next_look = self._looks + 1, state.time + _LOOKING
            if self._looks < _LOOKS and (
                self._task.exploring or self._ground() is not self._first_map
            ):
                return
            raise
        if isinstance(way, Cruise):
            self._hand_over(way, state.time)
        else:
            self._begin(way)
            crawl.follow(way.motion)

    def _begin(self, way: Itinerary) -> None:
        self.activity, self._itinerary = Activity.WALKING, way
        self._steps_before_plan, self._asked, self._beat_seen = self._earlier_steps, math.nan, 0

    def _hand_over(self, cruise: Cruise, time: float) -> None:
        """The steps after the cruise are planned while it is under way."""
        self.activity, self._cruise = Activity.CRUISING, cruise
        self.replanner.cruises(cruise)
        self.changeover = Changeover.on(cruise.path, self.robot) if cruise.rest else None
        if self.changeover:
            self._ask(time, self.replanner.set_off_from, self.changeover, self.crawl.settings)

    def _walk(self, state: RobotState, itinerary: Itinerary) -> None:
        crawl = self.crawl
        if crawl.planted:
            feet = Stance.measured(self.robot, state).feet
            self._contacts.extend(feet[leg] for leg in crawl.planted if state.contacts[leg])
        if not math.isnan(self._asked):
            if self._worker.ready(state.time):
                self._asked, self._latency = math.nan, state.time - self._asked
                self._take_up(self._worker.result(), itinerary)
        elif itinerary.onward and itinerary.plan.arrives and crawl.is_through:
            self._earlier_steps += crawl.steps_done
            self._hand_over(itinerary.onward, state.time)
        elif crawl.state is CrawlState.STANDING:
            self._end_walk(state, itinerary)
        elif crawl.beats_begun > self._beat_seen and not crawl.stopping:
            notice = crawl.clock + _NOTICE * math.sqrt(self.robot.size) + self._latency
            self._beat_seen, self._kept = crawl.beats_begun, crawl.motion.beats_until(notice)
            self._kept = max(self._kept, itinerary.first_beat + 1)
            if self._kept <= crawl.motion.count:
                self._ask(state.time, self.replanner.go_on, itinerary, self._kept, crawl.settings)

    def _take_up(self, new: Itinerary | None, old: Itinerary) -> None:
        crawl = self.crawl
        if new is old or crawl.stopping:
            return
        if new is None:
            crawl.stop(after=min(self._kept, crawl.motion.stopping_beat(crawl.beats_begun)))
        elif crawl.beats_begun <= self._kept and crawl.clock < old.motion.beat(self._kept - 1).end:
            self._steps_before_plan += old.steps_before(self._kept)
            self._itinerary = new
            crawl.go_on(new.motion)
        elif self.replanner.refuted is old.plan:  # Too late, and the old steps no longer fit.
            crawl.stop(after=crawl.beats_begun)

    def _end_walk(self, state: RobotState, itinerary: Itinerary) -> None:
        plan, crawl, size = itinerary.plan, self.crawl, self.robot.size
        self._earlier_steps += crawl.steps_done
        if crawl.tilt_error > _STRANDED:
            raise RobotError("the robot has slipped, and lies too far over to walk on")
        done = self._earlier_steps - self._steps_before_plan
        away = math.dist(state.position[:2], plan.goal[:2])
        reached = plan.arrives and done == len(plan.steps) and away < _ARRIVED * size
        if reached and not itinerary.onward:
            self.activity = Activity.ARRIVED
            return
        self.replanner.stopped(plan, max(done, 0))
        self._stand()
        if reached:
            return
        if away < self._nearest - _HEADWAY * size:
            self._nearest, self._setbacks = away, 0
        self._setbacks += 1
        most = crawl.settings.max_replans
        if self._setbacks > (most if crawl.stopping or plan.arrives else min(most, _DEAD_ENDS)):
            cause = "strayed" if crawl.strayed else "had to stop"
            message = f"the robot {cause} {self._setbacks} times, and gave up"
            raise RobotError(": ".join(filter(None, [message, self.replanner.obstacle])))
        self.replans += 1
