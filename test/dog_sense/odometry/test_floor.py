from types import SimpleNamespace

import numpy as np
import pytest

from dog_model.state import TICK
from dog_sense.odometry.floor import Floor
from sensed import robot


def heights_told(rise, front_step=lambda x: 0.0):
    """Over 5 m on which the estimate's height is `rise(x)`."""
    floor, told = Floor(robot()), []
    for tick in range(1000):
        x, feet = tick / 200, np.array(robot().stance)
        feet[:2, 2] += front_step(x)
        feeling = SimpleNamespace(feet=feet, loads=np.full(4, 0.25))
        if fix := floor.update(tick * TICK, (x, 0.0, rise(x), 0.0, 0.0, 0.0), feeling):
            told.append(fix.position[2])
    return told


def test_a_drift_in_height_is_taken_back():
    assert heights_told(lambda x: 0.005 * x) == pytest.approx([0, 0])


def test_a_slope_is_left_alone():
    assert not heights_told(lambda x: 0.05 * x)


def test_a_step_begins_a_new_floor():
    told = heights_told(lambda x: 0.02 * (x > 1.2), lambda x: 0.02 * (1.0 < x <= 1.2))
    assert told == pytest.approx([0.02, 0.02])
