from functools import partial

import pytest

from dog_model.robot import load_robot
from dog_stack.setup import crawl_tuning
from dog_stack.setup.evolution import evolve
from gait_library.settings import CrawlSettings, PlannerSettings
from omni_gait.kit import Knob
from robots import a1


def distance(goal, values):
    return sum((values["crawl_gait"][name] - value) ** 2 for name, value in goal.items())


def test_it_finds_a_minimum_within_the_ranges_and_stops_at_their_ends():
    knobs = [Knob(CrawlSettings, "pace", 0.1, 1.0), Knob(CrawlSettings, "give", 0.0, 0.5)]
    start, cost = {"crawl_gait": {"pace": 0.4, "give": 0.2}}, {"pace": 0.7, "give": 0.9}
    *_, (found, _) = evolve(start, knobs, lambda _: partial(distance, cost), range(25), 0.2, 1)
    assert found["crawl_gait"] == pytest.approx({"pace": 0.7, "give": 0.5}, abs=0.02)


@pytest.mark.parametrize("robot", [load_robot(), load_robot(None, "sts3215"), a1()])
def test_the_crawl_is_tuned_to_valid_settings_that_cost_less(robot, monkeypatch):
    def cost(robot, values, seed, height):
        PlannerSettings.of(robot, values["footstep_server"])
        return -CrawlSettings.of(robot, values["crawl_gait"]).lift

    monkeypatch.setattr(crawl_tuning, "_crossing_cost", cost)
    *_, (found, _) = crawl_tuning.tune_crawl(robot, {}, 6, workers=1)
    assert found["crawl_gait"]["lift"] > 1.05 * CrawlSettings.of(robot).lift
