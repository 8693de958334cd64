"""Planning under way, without physics."""

from contextlib import suppress

import numpy as np
import pytest

from dog_model.state import Pose2D
from gait_library.courses import Course
from gait_library.navigation.open_floor import first_stretch
from gait_library.navigation.replanning import Replanner, Task
from gait_library.plan import NoPlanError, Stance
from gait_library.planner import Planner
from gait_library.settings import CrawlSettings
from gait_library.terrain.generator import generate
from planning import on_floor, shaped, shipped
from robots import littledog

START, SETTINGS = Pose2D(-0.5), CrawlSettings()


def set_off(ground, goal, exploring=False):
    planner = Planner(littledog(), ground, shipped())
    stance, replanner = (
        planner.stance_at(START),
        Replanner(planner, Task(goal, exploring=exploring)),
    )
    first = replanner.set_off(ground, stance.feet, stance, SETTINGS)
    return first, lambda new, old=first: replanner.go_on(new, stance.feet, old, 2, SETTINGS)


def seen_up_to(edge):
    return shaped(lambda x, y: np.where(x < edge, 0.0, np.nan))


def test_a_plan_stops_short_of_unmapped_ground_and_grows_with_the_map():
    first, go_on = set_off(seen_up_to(0.0), Pose2D(5.0), exploring=True)
    assert not first.plan.arrives and -0.2 < first.plan.footholds[:, 0].max() < 0.0
    later = go_on(seen_up_to(0.4))
    assert later.plan.footholds[:, 0].max() > first.plan.footholds[:, 0].max() + 0.05
    assert later.motion.beats[:2] == first.motion.beats[:2]
    begun = later.motion.beat(0).start
    assert later.motion.body_at(begun) == pytest.approx(first.motion.body_at(begun), abs=0.002)


def test_at_the_edge_of_the_map_it_says_that_the_ground_is_unmapped():
    ground = shaped(lambda x, y: np.where((x < -0.15) & (abs(y) < 0.14), 0.0, np.nan))
    planner = Planner(littledog(), ground, shipped())
    stance, replanner = (
        planner.stance_at(START),
        Replanner(planner, Task(Pose2D(2), exploring=True)),
    )
    with suppress(NoPlanError):
        for _ in range(6):
            last = replanner.set_off(ground, stance.feet, stance, SETTINGS).motion.beats[-1]
            stance = Stance(last.feet, last.rest)
    assert stance.feet[:, 0].max() < -0.15 and "unmapped" in replanner.obstacle


def test_a_plan_is_kept_until_a_map_refutes_it():
    first, go_on = set_off(floor := on_floor().height_map, Pose2D(0.5))
    assert go_on(floor) is first
    x, y, _ = first.plan.footholds[6]
    new = go_on(shaped(lambda u, v: np.where(np.hypot(u - x, v - y) < 0.025, np.nan, 0), 0.7))
    assert np.hypot(*(new.plan.footholds[:, :2] - (x, y)).T).min() > 0.025


def test_steps_that_are_kept_swing_over_what_a_new_map_shows():
    first, go_on = set_off(on_floor().height_map, Pose2D(0.5))
    crossing = first.motion.beat(8).swings[0]
    x, y, _ = crossing.path[len(crossing.path) // 2]
    new = go_on(shaped(lambda u, v: 0.025 * (np.hypot(u - x, v - y) < 0.008), 0.7))
    points = np.vstack([swing.path for beat in new.motion.beats for swing in beat.swings])
    over = np.hypot(*(points[:, :2] - (x, y)).T) < 0.01
    assert (points[over, 2] > 0.025 + littledog().foot_radius).all()


def test_a_rooms_floor_is_open_up_to_the_board():
    room = Course.over(generate("rocks", 2001, 0.06), floor=2.0)
    terrain, route = (
        Planner(littledog(), room.height_map).terrain,
        np.array([room.start, room.goal]),
    )
    floor = first_stretch(terrain, route)
    board = first_stretch(terrain, floor.rest.poses)
    assert floor.open and -0.25 < floor.path.goal.x < 0.0
    assert not board.open and 0.6 < board.path.goal.x < 0.85
    assert first_stretch(terrain, board.rest.poses)[1:] == (True, None)
