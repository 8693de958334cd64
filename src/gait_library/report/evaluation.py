"""How near each method's footsteps come to the search's, from the search's own stances.

Every method is scored in two ways. *Raw* is its own footstep: nothing checks it, and it knows
nothing of the search's verdict. *Validated* is its choice among the footholds that the search's
rules accept, with their costs in view.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from dog_model.geometry.arrays import Array
from dog_model.kinds import DEFAULT_METHOD
from dog_model.state import LEGS
from gait_library.learned.advisers import FootstepPredictor, StepContext, predicted
from gait_library.learned.examples import Examples
from gait_library.learned.features import OPTIONS, describe
from gait_library.learned.options import NO_PROPOSALS, Option
from gait_library.learned.ranker import Ranker
from gait_library.learned.records import Scene
from gait_library.library import Library
from gait_library.report.contexts import Complex, Contexts, frames
from gait_library.report.methods import (
    BASELINE,
    CHEAPEST,
    METHODS,
    FootLibrary,
    contexts_of,
    edges_needed,
    foot_libraries,
)

Scoring = Literal["raw", "validated"]

NEAR = 0.005
"""A footstep this near the search's counts as the same, m at size 1."""
_COST_WEIGHTS = (0.0, 0.003, 0.01, 0.02, 0.04, 0.08, 0.2, 1.0)
"""What a unit of cost is worth in distance from a method's footstep, m at size 1. Each method gets
the weight that suits it best on the test itself, which favours it over the default."""


@dataclass(frozen=True)
class Errors:
    """The distance from each of the search's footsteps, m at size 1, by method."""

    legs: NDArray[np.int64]
    raw: dict[str, Array]
    validated: dict[str, Array]

    def rows(self, scoring: Scoring) -> list[dict[str, Any]]:
        """Mean errors, cm."""
        by_method = self.raw if scoring == "raw" else self.validated
        return [
            {
                "method": method,
                **{f"{n}_cm": 100 * errors[self.legs == i].mean() for i, n in enumerate(LEGS)},
                "all_cm": 100 * errors.mean(),
                "of_baseline": errors.mean() / by_method[BASELINE].mean(),
                "within_5_mm": (errors < NEAR - 1e-9).mean(),
            }
            for method, errors in by_method.items()
        ]


class Evaluator:
    """Fits methods to training runs, both baselines always, and tests them on other runs."""

    def __init__(self, methods: Sequence[str], training: Iterable[Scene]) -> None:
        self._edges, contexts, examples = edges_needed(methods), [], []
        for scene in training:
            contexts.append(contexts_of(scene, self._edges))
            if DEFAULT_METHOD in methods:
                examples.append(Examples.of(scene, validated=False))
        self.feet: list[FootLibrary] = foot_libraries(Contexts.joined(contexts))
        self._predictors = {
            method: [METHODS[method](foot) for foot in self.feet]
            for method in dict.fromkeys([BASELINE, *methods])
            if method in METHODS
        }
        self._raw_ranker: Ranker | None = None
        """The default's network, trained again without what the search's rules tell it."""
        if examples:
            joined = Examples.joined(examples)
            self._raw_ranker = Ranker.fit(joined.features, joined.counts, joined.chosen)

    def errors(
        self,
        scenes: Iterable[Scene],
        library: Library | None = None,
        own: Mapping[str, FootstepPredictor] | None = None,
    ) -> Errors:
        """`library` is the default method, if that was asked for. `own` are further methods."""
        parts, steps = [], _Steps()
        for scene in scenes:
            parts.append(contexts_of(scene, self._edges))
            for feet, step, _ in scene.situations:
                context = StepContext(scene.terrain, scene.track, feet, step)
                steps.add(context, self._raw_ranker, library, own or {})
        test = Contexts.joined(parts)
        truth: Complex = test.footsteps.view(complex)[:, 0]
        raw = {method: np.zeros_like(truth) for method in self._predictors}
        for leg in np.unique(test.legs):
            contexts = test.of_leg(leg)
            for method, predictors in self._predictors.items():
                raw[method][test.legs == leg] = predictors[leg](contexts) @ [1, 1j]
        raw |= {method: np.array(places) for method, places in steps.raw.items()}
        options, costs = np.array(steps.options), np.array(steps.costs)
        validated = {
            method: np.array(steps.validated[method])
            if method in steps.validated
            else _best_choice(places, options, costs, truth)
            for method, places in raw.items()
        }
        return Errors(
            test.legs,
            {method: np.abs(places - truth) for method, places in raw.items()},
            {method: np.abs(places - truth) for method, places in validated.items()},
        )


class _Steps:
    """An entry for each tested step. Places are x + iy in the frame of `Contexts`."""

    def __init__(self) -> None:
        self.options: list[list[complex]] = []
        self.costs: list[list[float]] = []
        """Padded to `OPTIONS` with infinity."""
        self.raw: dict[str, list[complex]] = defaultdict(list)
        self.validated: dict[str, list[complex]] = defaultdict(list)

    def add(
        self,
        context: StepContext,
        raw_ranker: Ranker | None,
        library: Library | None,
        own: Mapping[str, FootstepPredictor],
    ) -> None:
        terrain, situation = context.terrain, (context.track, context.stance, context.step)
        center, heading = (part.item() for part in frames(context.feet[None]))

        def local(x: float, y: float) -> complex:
            return complex((complex(x, y) - center) / (heading * terrain.robot.size))

        def best(options: Sequence[Option], scores: Any) -> complex:
            chosen = options[int(np.argmax(scores))] if options else None
            return local(chosen.x, chosen.y) if chosen else local(*context.aim)

        valid, padding = context.options, OPTIONS - len(context.options)
        self.options.append([local(each.x, each.y) for each in valid] + [0j] * padding)
        self.costs.append([each.cost for each in valid] + [np.inf] * padding)
        for name, predictor in own.items():
            self.raw[name].append(local(*predicted(predictor, context)))
        unchecked, rows = describe(terrain.model, terrain.grid, *situation, NO_PROPOSALS, False)
        self.raw[CHEAPEST].append(best(unchecked, [-each.ground_cost for each in unchecked]))
        self.validated[CHEAPEST].append(best(valid, [-each.cost for each in valid]))
        if library and raw_ranker:
            self.raw[DEFAULT_METHOD].append(best(unchecked, raw_ranker.scores(rows)))
            self.validated[DEFAULT_METHOD].append(best(*library.advise(terrain, *situation)))


def _best_choice(places: Complex, options: Complex, costs: Array, truth: Complex) -> Complex:
    """The valid option that is near each of `places`, and cheap. Without any, the place itself."""
    valid, distances = np.isfinite(costs), np.abs(options - places[:, None])

    def choice(weight: float) -> Complex:
        scores = np.where(valid, distances + weight * np.where(valid, costs, 0.0), np.inf)
        chosen = options[np.arange(len(options)), scores.argmin(axis=1)]
        return np.where(valid.any(axis=1), chosen, places)

    return min(map(choice, _COST_WEIGHTS), key=lambda chosen: np.abs(chosen - truth).mean())
