import numpy as np
import pytest

from dog_model.rotations import rpy_matrix
from dog_model.state import TICK
from gait_library.settings import CrawlSettings
from gait_library.walking.motion import Motion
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
    assert np.abs(np.diff(velocity, axis=0)).max() / TICK < 4.0


def test_the_centre_of_mass_stays_over_the_three_feet_that_are_down(laid_out):
    motion, robot = laid_out[2], littledog()
    feet, center = motion.feet.copy(), robot.center_of_mass(robot.standing_joints)
    for swing in motion.swings:
        for time in np.linspace(swing.times[0], swing.times[-1], 5):
            body = motion.body_at(time)
            over = rpy_matrix(*body[3:]) @ center + body[:3]
            assert support_margin(np.delete(feet, swing.leg, 0), over) > 0
        feet[swing.leg] = swing.path[-1]


def test_swings_clear_the_ground_and_land_on_their_footholds(laid_out):
    course, plan, motion = laid_out
    for swing, foothold in zip(motion.swings, plan.footholds, strict=True):
        x, y, z = swing.at(np.linspace(swing.times[1], swing.times[-2], 60)).T
        assert (z - course.height_map.height_at(x, y)).min() > littledog().foot_radius + 0.003
        assert swing.path[-1] == pytest.approx(foothold)
