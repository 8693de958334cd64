import math
from contextlib import suppress

import pytest

from dog_cli.bench.terrain.library_plans import AuditedPlanner
from dog_model.errors import InputError
from gait_library.learned.advisers import CheapestAdviser, PredictorAdviser
from gait_library.learned.features import FEATURE_NAMES
from gait_library.learned.walk import Walk
from gait_library.plan import NoPlanError
from planning import searched
from robots import littledog


class Predictor:
    def __init__(self, predict):
        self.predict = predict


def planner_with(adviser):
    course = searched(1009)[0]
    planner = AuditedPlanner(littledog(), course.height_map)
    planner.adviser = adviser
    return planner, lambda: planner.plan(course.start, course.goal)


def test_a_predictor_steers_the_footsteps_and_sees_features_by_name():
    def short_steps(context):
        assert tuple(context.features) == FEATURE_NAMES and len(set(FEATURE_NAMES)) == 58
        costs = [option.cost for option in context.options]
        assert context.features["step.cost"] == pytest.approx(costs)
        return context.aim[0] - 0.04, context.aim[1]

    short, usual = (
        planner_with(PredictorAdviser(Predictor(predict)))[1]()
        for predict in (short_steps, lambda context: context.aim)
    )
    assert len(short.steps) > len(usual.steps)


@pytest.mark.parametrize("answer", [None, (1.0,), (math.nan, 0.0), "xy", (1, 2, 3)])
def test_a_bad_prediction_is_named(answer):
    with pytest.raises(InputError, match=r"Predictor\.predict must return"):
        planner_with(PredictorAdviser(Predictor(lambda _: answer)))[1]()


def test_a_plan_that_the_validator_rejects_is_counted(monkeypatch):
    def spoiled(*given, **options):
        found = footsteps(*given, **options)
        found.steps[3, 1] += 0.3
        return found

    planner, plan = planner_with(CheapestAdviser())
    assert plan().steps and planner.rejected == 0
    footsteps = Walk.footsteps
    monkeypatch.setattr(Walk, "footsteps", spoiled)
    with suppress(NoPlanError):
        plan()
    assert planner.rejected > 0
