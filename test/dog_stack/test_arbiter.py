import pytest

from dog_model.allowance import Allowance
from dog_stack.arbiter import Arbiter


def driver(arbiter, still=True, phase="ready", reason=""):
    arbiter.hear_driver(phase, reason, still, "trot")


@pytest.fixture
def arbiter():
    """With a robot that walks for claim 1."""
    arbiter = Arbiter(patience=3)
    arbiter.hear_allowance(Allowance())
    driver(arbiter)
    arbiter.hear_claim(1, "path", True)
    driver(arbiter, still=False)
    return arbiter


def test_the_newest_claim_wins_but_only_through_standing(arbiter):
    assert (arbiter.granted, arbiter.mode) == (1, "path")
    arbiter.hear_claim(2, "crawl", True)
    arbiter.hear_claim(1, "path", True)
    assert (arbiter.granted, arbiter.mode, arbiter.gait) == (0, "stopping", "trot")
    driver(arbiter)
    assert (arbiter.granted, arbiter.mode, arbiter.gait) == (2, "crawl", "crawl")
    arbiter.hear_claim(2, "crawl", False)
    assert (arbiter.mode, arbiter.gait) == ("idle", "crawl")


def test_a_stop_ends_the_claim_for_good_and_refuses_new_ones(arbiter):
    driver(arbiter, phase="stopped", reason="estop")
    arbiter.hear_claim(2, "velocity", True)
    driver(arbiter)
    for id in (1, 2):
        arbiter.hear_claim(id, "path", True)
    assert arbiter.mode == "idle"
    assert list(arbiter.ended) == [(id, "the robot is stopped: estop") for id in (1, 2)]


def test_a_claim_waits_for_a_robot_that_is_rising(arbiter):
    driver(arbiter, phase="rising")
    arbiter.hear_claim(2, "path", True)
    assert arbiter.granted == 0
    driver(arbiter)
    assert arbiter.granted == 2


@pytest.mark.parametrize("dead", ["claimant", "driver"])
def test_silence_ends_a_claim(arbiter, dead):
    for _ in range(4):
        assert arbiter.granted == 1
        if dead == "claimant":
            driver(arbiter, still=False)
        else:
            arbiter.hear_claim(1, "path", True)
        arbiter.beat()
    assert arbiter.granted == 0 and "silent" in arbiter.ended[-1][1]


def test_rough_ground_ends_a_trot_and_keeps_one_from_disturbing_the_crawl(arbiter):
    arbiter.hear_veto("rocks ahead")
    arbiter.hear_claim(2, "crawl", True)
    driver(arbiter)
    arbiter.hear_claim(3, "velocity", True)
    assert arbiter.granted == 2
    assert list(arbiter.ended) == [(1, "rocks ahead"), (3, "rocks ahead")]


def test_nothing_is_granted_before_the_driver_says_what_it_allows():
    arbiter = Arbiter(patience=3)
    driver(arbiter)
    arbiter.hear_claim(1, "path", True)
    assert (arbiter.granted, arbiter.gait) == (0, "")
    arbiter.hear_allowance(Allowance())
    driver(arbiter)
    assert arbiter.granted == 1


@pytest.mark.parametrize(("mode", "bar"), [("crawl", "no_crawl"), ("learn", "no_learning")])
def test_what_the_driver_bars_is_ended_and_refused(arbiter, mode, bar):
    driver(arbiter)
    arbiter.hear_claim(2, mode, True)
    assert arbiter.granted == 2
    arbiter.hear_allowance(Allowance(**{bar: "no feet"}))
    arbiter.hear_claim(3, mode, True)
    assert list(arbiter.ended)[1:] == [(id, f"this robot can't {mode}: no feet") for id in (2, 3)]
