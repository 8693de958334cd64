import numpy as np
import pytest

from dog_model.state import TICK
from gait_library.settings import CrawlSettings
from gait_library.walking.foot import Foot, FootState, Touch
from gait_library.walking.swing import POINTS, Swing

ANGLES = np.linspace(0, np.pi, POINTS)
PATH = np.column_stack([0.05 - 0.05 * np.cos(ANGLES), 0 * ANGLES, 0.02 * np.sin(ANGLES)])
SWING = Swing(0, PATH, np.linspace(0, 0.3, POINTS), 0.0, 0.3)


def step(foot, feel):
    """`feel` gives the touch for a commanded place. The places until the foot stands."""
    foot.place, places, touch = PATH[0].copy(), [], None
    foot.lift(SWING)
    while foot.state is not FootState.STANCE:
        foot.overdue += TICK
        foot.advance(TICK, np.zeros(3) if foot.overdue < 0 else None, touch, CrawlSettings())
        places.append(foot.place + foot.correction)
        touch = feel(places[-1])
    return np.array(places)


def floor_at(height):
    return lambda place: (
        Touch(height, 0.0) if place[0] > 0.05 and place[2] <= height + 1e-9 else None
    )


def new_foot():
    return Foot(PATH[0].copy(), np.zeros(3), 1.0)


def test_a_foot_that_grazes_a_stone_goes_on_down_to_the_ground():
    def stone(place):
        return Touch(0.015, 0.0) if 0.085 < place[0] < 0.091 else floor_at(0.0)(place)

    assert step(new_foot(), stone)[-1] == pytest.approx(PATH[-1], abs=0.001)


def test_a_foot_that_meets_a_wall_on_its_way_rises_over_it():
    def wall(place):
        return Touch(place[2], 0.0) if 0.03 < place[0] < 0.075 else floor_at(0.0)(place)

    places = step(new_foot(), wall)
    assert places[:, 2].max() > 0.03 and places[-1] == pytest.approx(PATH[-1], abs=0.001)


@pytest.mark.parametrize("height", [0.005, -0.005])
def test_it_learns_how_high_it_tends_to_land(height):
    foot = new_foot()
    for _ in range(5):
        assert step(foot, floor_at(height))[-1, 2] == pytest.approx(height, abs=0.001)
    assert foot.height_error == pytest.approx(height, abs=0.0005)
