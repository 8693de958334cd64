import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.height_map import HeightMap
from gait_library.courses import Course
from gait_library.terrain.generator import KINDS, generate


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_gives_its_own_board_within_the_height(kind):
    board = generate(kind, 1000, 0.13).heights
    assert np.array_equal(board, generate(kind, 1000, 0.13).heights, equal_nan=True)
    assert not np.array_equal(board, generate(kind, 1001, 0.13).heights, equal_nan=True)
    assert 0.0 <= np.nanmin(board) < np.nanmax(board) <= 0.13
    assert np.nanmax(board) > 0.05


def test_a_larger_robot_gets_the_same_board_enlarged():
    small, large = generate("rocks", 1000), generate("rocks", 1000, size=2.0)
    assert np.allclose(large.heights, 2 * small.heights)
    assert large.x[-1] == pytest.approx(1.2)


def test_an_unknown_kind_lists_the_choices():
    with pytest.raises(InputError, match="rocks, cobbles"):
        generate("lava", 0)


def test_a_course_turns_its_board_anticlockwise_between_two_floors():
    heights = np.zeros((31, 41))
    heights[0, -1] = 0.1
    course = Course.over(HeightMap(heights, (5.0, 5.0), (0.01, 0.02)), quarter_turns=1, offset=0.04)
    assert course.height_map.height_at(0.6, 0.2) == pytest.approx(0.1)
    assert course.height_map.x[[0, -1]] == pytest.approx([-0.6, 1.2])
    assert (*course.start, *course.goal) == pytest.approx((-0.3, 0.04, 0, 0.9, 0.04, 0))
