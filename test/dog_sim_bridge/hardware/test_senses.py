import math
import random

import numpy as np
import pytest

from dog_model.allowance import Allowance
from dog_model.robot import load_robot
from dog_model.state import TICK
from dog_sim_bridge.driver_settings import HardwareSettings, SensorSettings
from dog_sim_bridge.hardware.feet import FootMonitor
from dog_sim_bridge.hardware.senses import Senses
from dog_stack.crossing import cross
from gait_library.courses import Course
from gait_library.planner import Planner
from gait_library.walking.crawl import Crawl
from planning import shipped

ROBOT = load_robot()
LEVEL = (0.0, 0.0, 0.0)


def senses():
    return Senses(ROBOT, HardwareSettings(), SensorSettings())


def sample(senses, stamp, now, angle=0.0, x=None):
    senses.joints.put([angle] * 12, stamp, now)
    senses.pose.put(((now if x is None else x, 0.0, 0.15), LEVEL), stamp, now)


def test_loss_and_jitter_leave_even_ticks_that_never_go_back():
    draw, link = random.Random(1), senses()
    arrivals = sorted(
        (tick * TICK + draw.uniform(0, 0.03), 100 + tick * TICK)
        for tick in range(2000)
        if draw.random() > 0.05
    )
    times, angles = [], []
    for now in np.arange(0.04, 19.9, TICK):
        while arrivals[0][0] <= now:
            arrival, stamp = arrivals.pop(0)
            sample(link, stamp, arrival, angle=stamp)
        state, missing, _ = link.read(now)
        assert not missing
        times.append(state.time)
        angles.append(state.joints[0])
    assert np.diff(times[50:]) == pytest.approx(TICK, abs=0.002)
    assert min(np.diff(angles)) >= 0


def test_a_slow_robot_gets_one_tick_for_each_of_its_own():
    link, ticks = senses(), 0
    for step in range(1000):
        if step % 5 == 0:
            sample(link, 1 + step // 5 * TICK, step * TICK)
        ticks += link.read(step * TICK) is not None
    assert 200 <= ticks <= 210


@pytest.mark.parametrize("jump", [-3600.0, -0.5, -0.1, 3600.0])
def test_a_clock_that_jumps_is_no_fault(jump):
    link, readings = senses(), []
    for step in range(100):
        sample(link, 5000 + step * TICK + jump * (step >= 50), step * TICK)
        readings.append(link.read(step * TICK))
    assert not any(reading.missing for reading in readings if reading)
    assert readings[-1].state.time == pytest.approx(5000.99 + jump, abs=0.09)


def test_silence_and_repeats_are_stale_within_100_ms():
    link = senses()
    assert link.read(0.0).state is None
    sample(link, 1.0, 0.0)
    assert link.read(0.07).missing == ""
    sample(link, 1.0, 0.08)
    assert link.read(0.09)[1:] == ("the joint states are stale", True)
    link.joints.put([0.0] * 12, 1.1, 0.1)
    assert link.read(0.1)[1:] == ("the pose is stale", False)


@pytest.mark.parametrize(
    ("speed", "missing"), [(0.0, ""), (1.0, "the pose never changes, though the legs move")]
)
def test_a_pose_that_is_repeated_under_new_stamps_is_stale_only_while_moving(speed, missing):
    link = senses()
    for step in range(20):
        sample(link, 1 + step * TICK, step * TICK, angle=speed * step * TICK, x=0.0)
        reading = link.read(step * TICK)
    assert reading.missing == missing


def test_a_pose_that_never_came_is_called_that():
    link = senses()
    link.joints.put([0.0] * 12, 1.0, 0.0)
    assert link.read(0.0).missing == "no pose has arrived"


def test_a_planar_pose_takes_its_tilt_and_height_from_the_imu_and_rules_out_the_crawl():
    link = senses()
    link.joints.put(ROBOT.standing_joints, 1.0, 0.0)
    link.imu.put((LEVEL, (0.0, 9.81 * math.sin(0.1), 9.81 * math.cos(0.1))), 1.0, 0.0)
    link.pose.put(((4.0, 5.0, 0.0), (0.0, 0.0, 2.0)), 1.0, 0.0)
    state = link.read(0.0).state
    assert state.rpy == pytest.approx((0.1, 0.0, 2.0))
    assert state.position == pytest.approx((4.0, 5.0, ROBOT.standing_height), abs=0.01)
    assert "no height or tilt" in link.restricted(Allowance()).no_crawl


def test_the_chatter_of_a_standing_robots_light_feet_is_no_fault():
    link, draw = senses(), random.Random(1)
    for step in range(1000):
        now = step * TICK
        link.joints.put([q + draw.gauss(0, 0.001) for q in ROBOT.standing_joints], 1 + now, now)
        for foot, force in zip(link.feet, (5.0 * (step // 5 % 2), 10.0, 10.0, 0.0), strict=True):
            foot.put(force, 0.0, now)
        link.read(now)
    assert link.warnings() == ["the IMU is silent"]


def test_a_crawl_over_rocks_casts_no_doubt_on_sound_feet(monkeypatch):
    monitor, step, faults = FootMonitor(ROBOT), Crawl.step, []

    def watched(crawl, state):
        monitor.update(state.joints, state.contacts, crawling=True)
        faults.extend(monitor.stuck + monitor.swapped)
        return step(crawl, state)

    monkeypatch.setattr(Crawl, "step", watched)
    course = Course.generated(seed=1027, height=0.1)
    planner = Planner(ROBOT, course.height_map, shipped())
    assert cross(planner, course.start, course.goal, engine="mujoco", seed=1027).failure is None
    assert faults == []
