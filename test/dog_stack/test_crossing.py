from itertools import count

import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from dog_model.path import PlanarPath
from dog_model.robot import LITTLEDOG, load_robot
from dog_model.state import BodyVelocity, Pose2D
from dog_sim_bridge.simulation.camera import DepthCamera
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack import workers
from dog_stack.controller import Controller
from dog_stack.crossing import cross
from dog_stack.headless import carry_out
from dog_stack.rough_ground import RoughGround
from dog_stack.workers import ChargedWorker
from gait_library.courses import Course
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings
from gait_library.terrain.generator import generate
from gait_library.walking.crawl import Crawl
from planning import on_floor, searched, shaped, shipped
from robots import a1, littledog, rerooted


@pytest.fixture(autouse=True)
def every_plan_takes_25_ms(monkeypatch):
    """Or a run would depend on the machine's load."""
    monkeypatch.setattr(workers, "thread_time", count(0.0, 0.025).__next__)


@pytest.mark.parametrize(
    ("seed", "method", "engine"),
    [(1008, "library", "pybullet"), (1015, "search", "pybullet"), (1012, "library", "mujoco")],
)
def test_it_crosses_generated_terrain(seed, method, engine):
    course, planner, _ = searched(seed)
    run = cross(planner, course.start, course.goal, method, engine, seed)
    assert run.failure is None
    assert run.speed > 0.1
    assert run.trace["x", "y"][-1] == pytest.approx(course.goal[:2], abs=0.02)


def test_it_plans_again_when_it_has_strayed_and_gives_up_in_the_end(monkeypatch):
    monkeypatch.setattr(Crawl, "_has_strayed", lambda crawl, _: crawl.steps_done >= 2)
    fussy = CrawlSettings(max_replans=2, cruise=False)
    run = cross(on_floor(), Pose2D(-0.4), Pose2D(0.4), seed=1008, settings=fussy)
    assert (run.replans, run.failure) == (2, "the robot strayed 3 times, and gave up")
    assert np.isnan(run.speed) and not run.trace.fallen


def test_a_robot_that_lies_askew_after_a_stop_does_not_walk_on(monkeypatch):
    monkeypatch.setattr(Crawl, "tilt_error", property(lambda crawl: 0.3 * (crawl.steps_done > 1)))
    run = cross(on_floor(), Pose2D(-0.4), Pose2D(0.4), settings=CrawlSettings(cruise=False))
    assert run.replans == 0 and "too far over" in run.failure


@pytest.mark.parametrize(
    ("robot", "least_speed"), [(a1(), 0.25), (load_robot(None, "sts3215"), 0.05)]
)
def test_real_servos_cross_terrain_of_their_robots_size(robot, least_speed):
    course = Course.generated(1012, robot.size, 0.05)
    planner = Planner(robot, course.height_map)
    run = cross(planner, course.start, course.goal, engine="mujoco", seed=1012)
    assert run.failure is None and run.speed > least_speed


def test_by_camera_and_its_own_sensors_it_plans_as_it_walks():
    course, robot = Course.generated(1012, 1.0, 0.05), littledog().with_sensors("onboard")
    planner = Planner(robot, course.height_map, shipped())
    run = cross(planner, course.start, course.goal, seed=1012, camera=True)
    assert run.failure is None and not run.plans[0].arrives and run.plans[-1].arrives
    assert np.isnan(run.maps[0][1].height_at(0.8, 0.0))


def test_by_camera_it_goes_round_a_wall_and_stands_before_a_chasm():
    wall = shaped(lambda x, y: 0.3 * ((abs(x) < 0.02) & (y < 0.1)), 0.6)
    chasm = shaped(lambda x, y: np.where(abs(x) < 0.2, -0.5, 0.0), 0.25)
    ends = Pose2D(-0.57), Pose2D(0.5)
    run = cross(Planner(littledog(), wall, shipped()), *ends, engine="mujoco", camera=True)
    assert run.failure is None and run.trace["y"].max() > 0.15
    run = cross(Planner(littledog(), chasm, shipped()), *ends, engine="mujoco", camera=True)
    assert run.failure and not run.trace.fallen and run.trace["x"].max() < -0.2


def test_long_floors_are_trotted_blind_and_it_never_rests_between_the_gaits():
    room = Course.over(generate("hills", 2001, 0.04), floor=1.8)
    planner = Planner(littledog(), room.height_map, shipped())
    run = cross(planner, room.start, room.goal, seed=2001)
    assert run.failure is None and run.speed > 0.27
    assert all(-0.6 < step.x < 1.1 for plan in run.plans for step in plan.steps)
    x = run.trace["x"][50 : round(100 * run.arrival)]
    assert (x[50:] - x[:-50]).min() > 0.005


def test_a_path_that_loops_over_the_floor_first_is_walked_whole():
    room = Course.over(generate("hills", 2001, 0.04), floor=1.8)
    turn = np.linspace(0, 2 * np.pi, 60)
    loop = np.column_stack([-0.45 + 0.25 * np.sin(turn), 0.08 - 0.08 * np.cos(turn)])
    points = [(-1.0, 0.0), *loop, (0.2, 0.0)]
    path = PlanarPath.through(points, np.zeros(len(points)))
    run = cross(Planner(littledog(), room.height_map, shipped()), path.start, path, seed=2001)
    assert run.failure is None and run.trace["y"].max() > 0.13


def test_the_controller_maps_crosses_and_hands_the_legs_back_to_the_trot():
    controller = Controller(sensors="onboard")
    robot = controller.kit.robot
    plant, camera = Simulator(robot, "mujoco", 2002), DepthCamera(robot, 2002)

    def look(truth):
        if frame := camera.step(truth):
            controller.see(frame.points, frame.time)

    with pytest.raises(InputError, match="not finite"):
        controller.cross(Pose2D(np.nan))
    controller.cross(Pose2D(0.6, 0.1))
    carry_out(plant, controller, look)
    assert controller.failure is None
    assert plant.truth().position[:2] == pytest.approx((0.6, 0.1), abs=0.05)
    controller.cross(Pose2D(2.0))
    for tick in range(800):
        if tick == 100:  # In mid-stride.
            controller.drive(BodyVelocity(-0.3))
        look(plant.truth())
        plant.write(controller.step(plant.read()))
    assert controller.failure is None and not plant.truth().fallen
    assert plant.truth().position[0] < 0.65


@pytest.mark.parametrize("tick", [190, 200, 210])
def test_a_stop_in_mid_trot_leaves_soft_servos_standing(tick):
    robot = a1()
    controller, plant = Controller(robot), Simulator(robot, "mujoco", 2001)
    controller.rough_ground = RoughGround(robot, {"crawl_gait": {"cruise": False}}, ChargedWorker())
    controller.cross(Pose2D(3.0), HeightMap(np.zeros((2, 2)), (-1.0, -1.0), (5.0, 2.0)))
    for now in range(tick + 150):
        if now == tick:
            assert plant.read().velocity[0] > 0.3
            controller.gate.stop("estop")
        plant.write(controller.step(plant.read()))
    assert np.abs(plant.truth().rpy[:2]).max() < 0.1 and not controller.gate.braking
    assert controller.failure == "estop" and all(plant.read().contacts)


def test_a_robot_that_feels_no_ground_is_refused():
    with pytest.raises(InputError, match="no foot contacts"):
        Controller(sensors="imu").cross(Pose2D(1.0))


def test_a_root_on_the_floor_and_off_centre_crosses_too(tmp_path):
    robot, course = rerooted(tmp_path, LITTLEDOG, xyz=(0.05, 0, 0.15)), searched(1012)[0]
    run = cross(Planner(robot, course.height_map), course.start, course.goal, engine="mujoco")
    assert run.failure is None


def test_it_crosses_a_given_map_though_its_estimated_height_drifts():
    robot, course = littledog().with_sensors("onboard"), Course.generated(2003, 1, 0.05)
    run = cross(Planner(robot, course.height_map), course.start, course.goal, seed=2003)
    assert run.failure is None
