import pytest

from dog_stack.setup.safe_speeds import Verdict, settle


@pytest.mark.parametrize(
    ("safe_to", "accurate_to", "gains_to", "chosen"),
    [
        (0.8, 9, 9, 0.75),
        (1.0, 9, 9, 1.0),
        (1.3, 9, 9, 1.12),  # It keeps a step below the last safe speed.
        (9, 1.2, 9, 1.12),
        (9, 9, 1.0, 1.0),
        (9, 9, 9, 1.12),
    ],
)
def test_it_settles_on_the_highest_speed_that_suits(safe_to, accurate_to, gains_to, chosen):
    def judge(share):
        return Verdict(share <= safe_to, share <= accurate_to, min(share, gains_to), share)

    assert settle(judge).kit == chosen


def test_a_robot_that_always_falls_is_not_called_safe():
    assert not settle(lambda share: Verdict(False, True, share, share)).safe
