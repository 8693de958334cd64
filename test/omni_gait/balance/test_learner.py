import numpy as np
import pytest

from dog_model.state import TICK
from omni_gait.balance.touchdowns import TouchdownTimer
from omni_gait.gait import GaitStatus
from omni_gait.kit import Kit
from omni_gait.paper.learner import paper_update
from robots import littledog

DOWN, SWING = "#" * 40, "#" + "." * 17 + "#" * 22


def landing(front, back, lost=(), window=1.0):
    """Of the first pair, in a cycle of 40 ticks. `#` is contact."""
    timer = TouchdownTimer(window)
    timer.update(GaitStatus(-TICK), [True] * 4)
    for tick, (fl, br) in enumerate(zip(front + "#", back + "#", strict=True)):
        status = GaitStatus(tick * TICK, True, tick % 40 / 40, 0.45)
        if tick not in lost and (found := timer.update(status, [fl == "#", True, True, br == "#"])):
            return found
    return None


@pytest.mark.parametrize(
    ("front", "lag"),
    [
        (SWING, 0.0),
        ("#" + "." * 20 + "#" * 19, 0.03),
        ("#" + "." * 17 + "##..#.#" + "#" * 15, 0.0),  # Chatter.
        ("#" + "." * 17 + "##..." + "#" * 17, 0.05),  # A bounce of 30 ms.
        (DOWN, -0.09),  # Never lifts: mid-swing.
        ("#" + "." * 39, 0.22),  # Lands only as the swing is judged.
    ],
)
def test_touchdowns_follow_the_benchmarks_rules(front, lag):
    assert landing(front, SWING)[:3] == (0, pytest.approx(lag), True)


def test_swings_without_evidence_are_not_trusted():
    assert not landing(DOWN, DOWN).trusted
    assert not landing(SWING, SWING, lost=range(15, 22)).trusted
    assert landing(SWING, SWING, lost=range(5, 10)).trusted


def test_landings_that_a_slow_link_delays_past_the_window_still_count():
    late = landing("#" + "." * 35 + "#" * 4, "#" + "." * 33 + "#" * 6, window=0.8)
    assert late[:4] == (0, pytest.approx(0.02), True, True)


def test_the_papers_update():
    assert paper_update(0.1, -0.2, 2.0) == pytest.approx((2 * (0.01 - 0.04), 2 * 0.09))


def teach(learner, balance, cycles, stuck=None):
    """A made-up robot whose front foot is late in proportion to the error across its support."""
    for tick in range(40 * cycles):
        if tick % 20 == 0:
            pair, error = tick // 20 % 2, np.subtract(balance, learner.correction)
            late = np.clip(np.dot(error, (0.57, -0.82 if pair else 0.82)) / 0.3 / TICK, -9, 9)
        contacts = [True] * 4
        contacts[pair], contacts[3 - pair] = (
            not 0 < tick % 20 < 13 + s * late / 2 for s in (1, -1)
        )
        if stuck is not None:
            contacts[0] = stuck
        learner.update(GaitStatus(tick * TICK, True, tick % 40 / 40, 0.35), contacts)


@pytest.mark.parametrize(("gait", "cycles"), [("default", 12), ("paper", 300)])
def test_learners_converge_and_say_so(gait, cycles):
    learner = Kit.of(littledog(), gait).learner()
    learner.restart(steady=True)
    teach(learner, (0.012, -0.008), 2)
    assert not learner.converged
    teach(learner, (0.012, -0.008), cycles)
    assert learner.converged
    assert learner.correction == pytest.approx((0.012, -0.008), abs=0.003)


def test_the_correction_is_bounded():
    kit = Kit.of(littledog())
    learner = kit.learner()
    teach(learner, (1.0, 0.0), 100)
    assert np.hypot(*learner.correction) == pytest.approx(kit.learner_settings.max_correction)


@pytest.mark.parametrize("stuck", [True, False])
def test_a_stuck_foot_sensor_does_not_drag_the_balance_away(stuck):
    learner = Kit.of(littledog()).learner()
    teach(learner, (0.0, 0.0), 100, stuck)
    assert np.hypot(*learner.correction) < 0.005
