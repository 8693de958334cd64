import numpy as np
import pytest

from dog_model.errors import RobotError
from dog_model.robot import LITTLEDOG, load_robot
from dog_model.state import Pose2D
from dog_stack.crossing import cross
from gait_library.courses import Course
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings
from planning import on_floor, searched
from robots import a1, rerooted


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


def test_it_plans_again_when_it_has_strayed_and_gives_up_in_the_end():
    fussy = CrawlSettings(stray_distance=0.005, max_replans=2)
    run = cross(on_floor(), Pose2D(-0.4), Pose2D(0.4), seed=1008, settings=fussy)
    assert (len(run.plans), run.failure) == (3, "the robot strayed 3 times, and gave up")
    assert np.isnan(run.speed) and not run.trace.fallen


def test_another_robot_crosses_terrain_of_its_own_size():
    robot = a1().with_actuator("littledog")
    course = Course.generated(1012, robot.size, 0.06)
    run = cross(Planner(robot, course.height_map), course.start, course.goal, seed=1012)
    assert run.failure is None


def test_the_bus_dog_crosses_and_softer_servos_are_refused():
    course = Course.generated(1012, 1.0, 0.03)
    planner = Planner(load_robot(None, "sts3215"), course.height_map)
    assert cross(planner, course.start, course.goal, seed=1012).failure is None
    soft = Planner(planner.robot.with_actuator(None, {"stiffness": 9.0}), course.height_map)
    with pytest.raises(RobotError, match=r"the crawl needs 14\.3"):
        cross(soft, course.start, course.goal, seed=1012)


def test_a_root_on_the_floor_and_off_centre_crosses_too(tmp_path):
    robot, course = rerooted(tmp_path, LITTLEDOG, xyz=(0.05, 0, 0.15)), searched(1012)[0]
    run = cross(Planner(robot, course.height_map), course.start, course.goal, engine="mujoco")
    assert run.failure is None
