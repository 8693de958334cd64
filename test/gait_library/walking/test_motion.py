from itertools import pairwise

import numpy as np
import pytest

from dog_model.geometry.rotations import rpy_matrix
from dog_model.state import TICK
from gait_library.settings import CrawlSettings
from gait_library.walking.balance import Balance
from gait_library.walking.body import Body
from gait_library.walking.motion import Motion, pendulum_lag
from planning import searched, support_margin
from robots import littledog


@pytest.fixture(params=[1008, 1012, 1014])
def laid_out(request):
    course, planner, plan = searched(request.param)
    return course, plan, Motion.of(planner.terrain, plan, CrawlSettings())


def test_the_body_moves_smoothly_from_rest_to_rest(laid_out):
    _, plan, motion = laid_out
    assert motion.body[[0, -1]] == pytest.approx(np.array([plan.start.body, plan.poses[-1]]))
    velocity = np.diff(motion.body[:, :3], axis=0) / TICK
    assert np.abs(velocity[[0, -1]]).max() < 0.005
    assert np.abs(np.diff(velocity, axis=0)).max() / TICK < 5.0


def test_the_centre_of_pressure_stays_over_the_three_feet_that_are_down(laid_out):
    motion, robot = laid_out[2], littledog()
    feet, center = motion.feet.copy(), robot.center_of_mass(robot.standing_joints)
    lag = pendulum_lag(robot)
    for beat in motion.beats:
        for time in np.linspace(beat.start, beat.end, 9) if not beat.trots else ():
            if (
                sum(abs(time - (b.start + b.end) / 2) < b.duration / 2 + TICK for b in motion.beats)
                > 1
            ):
                continue  # It ambles, and is on two feet.
            before, body, after = (motion.body_at(time + ticks * TICK) for ticks in (-1, 0, 1))
            pressure = body - (before - 2 * body + after) * (lag / TICK) ** 2
            over = rpy_matrix(*body[3:]) @ center + pressure[:3]
            assert support_margin(np.delete(feet, beat.swings[0].leg, 0), over) > 0
        feet = beat.feet


def test_swings_clear_the_ground_and_land_on_their_footholds(laid_out):
    course, plan, motion = laid_out
    swings = [swing for beat in motion.beats for swing in beat.swings]
    for swing, foothold in zip(swings, plan.footholds, strict=True):
        x, y, z = np.transpose([swing.at(share) for share in np.linspace(0.2, 0.8, 60)])
        assert (z - course.height_map.height_at(x, y)).min() > littledog().foot_radius + 0.002
        assert swing.path[-1] == pytest.approx(foothold)


def test_it_trots_on_the_floor_and_crawls_where_the_ground_is_hard():
    _, planner, plan = searched(1009)
    trots = [beat.trots for beat in Motion.of(planner.terrain, plan, CrawlSettings()).beats]
    assert trots[2] and not all(trots[1:-1])
    crawled = Motion.of(planner.terrain, plan, CrawlSettings(trot=False))
    assert len(crawled.beats) == len(plan.steps)


def test_only_diagonal_swings_overlap_and_only_by_the_setting():
    _, planner, plan = searched(1009)
    beats = Motion.of(planner.terrain, plan, CrawlSettings(trot=False, overlap=0.03)).beats
    for one, other in pairwise(beats[1:]):
        if one.swings[0].leg + other.swings[0].leg == 3:
            assert one.end - other.start == pytest.approx(0.03)
        else:
            assert one.end < other.start


def test_while_the_clock_waits_the_body_coasts_to_its_capture_point(laid_out):
    motion, lag = laid_out[2], pendulum_lag(littledog())
    body = Body(littledog(), motion)
    for clock in np.arange(TICK, motion.beat(5).start, TICK):
        body.advance(clock, False, TICK)
    capture = (body.pose + lag * body.velocity)[:2]
    assert np.hypot(*body.velocity[:2]) > 0.05
    for _ in range(100):
        body.advance(clock, True, TICK)
        assert (body.pose - lag**2 * body.acceleration)[:2] == pytest.approx(capture, abs=0.004)
    assert body.pose[:2] == pytest.approx(capture, abs=0.001)


def test_a_body_that_tips_ducks_and_rises_again_once_it_is_level(laid_out):
    body, balance = Body(littledog(), laid_out[2]), Balance(littledog())
    for roll, depth in ((0.05, 0.0), (0.3, CrawlSettings().duck), (0.0, 0.0)):
        body.error[3] = roll
        for _ in range(100):
            balance.update(body, False, CrawlSettings(), TICK)
        assert body.aim[2] == pytest.approx(-depth)
