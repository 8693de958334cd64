import pytest

from dog_stack.setup.safe_speeds import SpeedVerdict, settle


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
        return SpeedVerdict(
            share, share <= safe_to, 0.0 if share <= accurate_to else 1.0, min(share, gains_to)
        )

    assert settle(judge).kit == chosen


def test_a_robot_that_always_falls_is_not_called_safe():
    assert not settle(lambda share: SpeedVerdict(share, False, 0.0, share)).safe


@pytest.mark.parametrize(
    ("change", "better"),
    [
        ({"pace": 1.02, "error": 0.029}, False),
        ({"pace": 1.1}, False),  # At the same error, which is too large.
        ({"pace": 1.1, "error": 0.029}, True),
        ({"error": 0.01}, True),
        ({"pace": 1.1, "error": 0.01, "top_speed": 2.0}, False),
        ({"pace": 1.1, "error": 0.01, "passages": 9}, False),
        ({"pace": 2.0, "error": 0.001, "safe": False}, False),
    ],
)
def test_a_tuned_gait_must_be_clearly_better(change, better):
    derived = SpeedVerdict(None, safe=True, error=0.03, pace=1.0, top_speed=3.0, passages=10)
    assert derived._replace(**change).beats(derived) == better
