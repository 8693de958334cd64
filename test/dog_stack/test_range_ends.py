"""At either end of its range, a setting is refused or leaves the robot on its feet."""

from contextlib import closing
from itertools import count

import numpy as np
import pytest

from dog_cli.bench.faults.chain import Chain
from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.state import BodyVelocity, Pose2D
from dog_ros.process import Process
from dog_sim_bridge import driver_settings as drivers
from dog_sim_bridge.nodes.sim_driver import SimDriver
from dog_stack.configuration.catalog import node_parameters
from dog_stack.controller import Controller
from dog_stack.crossing import cross
from dog_stack.headless import walk_path
from dog_stack.plants import simulate
from gait_library.courses import Course
from gait_library.node_settings import GuardSettings
from gait_library.nodes.crawl_gait import CrawlGait
from gait_library.plan import NoPlanError
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings, PlannerSettings
from omni_gait.kit import Kit
from omni_gait.shipped import choose_policy
from planning import shipped
from robots import a1, littledog
from ros_robot import line


def ends(*groups):
    return pytest.mark.parametrize(
        ("group", "values"),
        [
            pytest.param(group, {name: end}, id=f"{group.section}.{name}={end}")
            for group in groups
            for name in group.model_fields
            for end in group.limits(name)
        ],
    )


@ends(CrawlSettings, PlannerSettings)
def test_the_crawl_does_not_fall(group, values, monkeypatch):
    # Every plan takes 25 ms, or a run would depend on the machine's load.
    monkeypatch.setattr("dog_stack.workers.thread_time", count(0.0, 0.025).__next__)
    settings = {each: each.sized(1.0) for each in (CrawlSettings, PlannerSettings)}
    settings[group], course = group.sized(1.0, values), Course.generated(seed=1014, height=0.06)
    planner = Planner(littledog(), course.height_map, shipped(), settings[PlannerSettings])
    start, goal = Pose2D(-0.15, course.start.y), Pose2D(0.15, course.start.y)
    try:
        run = cross(
            planner, start, goal, "library", "mujoco", 1003, settings=settings[CrawlSettings]
        )
    except (NoPlanError, InputError):
        assert group is PlannerSettings
    else:
        assert not run.trace.fallen


@pytest.mark.parametrize(
    ("group", "name", "value"),
    [
        (CrawlSettings, "lift", 0.3),
        (CrawlSettings, "position_gain", 0.0),
        (CrawlSettings, "position_gain", 15.0),
        (CrawlSettings, "stray_distance", 0.005),
        (GuardSettings, "max_rise", 0.15),
    ],
)
def test_values_that_felled_the_robot_are_refused_however_they_come(group, name, value):
    with pytest.raises(InputError, match="this robot is safe from"):
        group.sized(1.0, {name: value})
    parameters = node_parameters("crawl_gait", {group.section: {name: value}})
    with Process() as process, pytest.raises(InputError, match="this robot is safe from"):
        process.add(CrawlGait, parameters)


def test_a_safe_range_follows_the_robots_size():
    assert CrawlSettings.sized(a1().size, {"lift": 0.1}).lift == 0.1
    with pytest.raises(InputError):
        CrawlSettings.sized(a1().size, {"lift": 0.015})


@ends(drivers.HardwareGateSettings, drivers.HardwareSettings, drivers.SensorSettings)
def test_a_robot_behind_the_hardware_driver_walks_stops_and_rises(group, values):
    if values.keys() & {"press", "release"}:  # They must keep their order.
        usual, (end,) = group(), values.values()
        values = {"press": max(usual.press, end), "release": min(usual.release, end)} | values
    with closing(Chain(littledog(), 1001, {group.section: values})) as chain:
        assert chain.run(1.5, BodyVelocity(0.0, 9.0), chain.fallen) > 1.5
        chain.gate.stop("estop")
        assert chain.run(0.5, until=chain.fallen) > 0.5
        chain.gate.release()
        assert chain.run(1.0, until=chain.fallen) > 1.0


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("name", ["max_step", "max_slope"])
def test_the_trot_manages_any_step_or_slope_that_the_guard_lets_it_meet(name, sign):
    x = np.arange(-0.4, 1.2, 0.005)
    shape = x > 0.25 if name == "max_step" else np.maximum(x - 0.25, 0.0)
    heights = np.tile(sign * GuardSettings.limits(name)[1] * shape, (2, 1))
    kit, ground = Kit.of(littledog()), HeightMap(heights, (-0.4, -0.6), (0.005, 1.2))
    with closing(simulate(kit.robot, "mujoco", 1001, terrain=ground)) as plant:
        assert not walk_path(plant, Controller.of(kit, choose_policy(kit)), line(0.7)).trace.fallen


@ends(drivers.SimSettings)
def test_a_simulated_robot_stands_wherever_and_however_fast_it_starts(group, values):
    with Process() as process:
        driver = process.add(SimDriver, {"engine": "mujoco", **values})
        assert process.spin_until(lambda: driver.state, 10)
        assert driver.gate.reason == "" and not driver.plant.truth().fallen
        assert driver.state.position[2] == pytest.approx(littledog().standing_height, abs=0.01)
