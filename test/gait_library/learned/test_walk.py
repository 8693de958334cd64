import numpy as np

from gait_library.learned.advisers import Advice
from gait_library.planner import Planner
from gait_library.settings import PlannerSettings
from planning import searched, shipped
from robots import littledog


def test_the_library_plans_unseen_terrain_nearly_as_well_as_the_search():
    costs, sources = [], []
    for seed in range(1008, 1017):
        course, planner, teacher = searched(seed)
        plan = planner.plan(course.start, course.goal)
        costs.append((plan.cost, teacher.cost))
        sources += [step.source for step in plan.steps]
    recalled, best = np.sum(costs, axis=0)
    assert recalled < 1.1 * best
    assert sources.count("search") < 0.05 * len(sources)


def test_the_search_fills_in_where_the_library_is_stuck():
    class Blind:
        def advise(self, terrain, track, feet, turn):
            options, scores = shipped().advise(terrain, track, feet, turn)
            return (
                Advice(options[:0], scores[:0])
                if 100 < turn.progress < 125
                else Advice(options, scores)
            )

    course = searched(1008)[0]
    planner = Planner(littledog(), course.height_map)
    planner.adviser = Blind()
    sources = [step.source for step in planner.plan(course.start, course.goal).steps]
    assert sources[0] == sources[-1] == "library"
    assert 3 <= sources.count("search") < len(sources) / 2


def test_the_search_is_asked_where_the_library_is_unsure():
    course = searched(1009)[0]
    planner = Planner(littledog(), course.height_map, shipped(), PlannerSettings(confidence=0.7))
    sources = {step.source for step in planner.plan(course.start, course.goal).steps}
    assert sources == {"library", "search"}
