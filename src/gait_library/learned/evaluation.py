"""How near each method's footsteps come to the search's, from the search's own stances."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dog_model.arrays import Array
from dog_model.kinds import DEFAULT_METHOD
from dog_model.state import LEGS
from gait_library.learned.records import Scene
from gait_library.library import Library
from gait_library.report.contexts import Contexts
from gait_library.report.methods import (
    BASELINE,
    METHODS,
    FootLibrary,
    contexts_of,
    edges_needed,
    foot_libraries,
)
from gait_library.report.predictors import Predictor
from gait_library.search.stepping import aim_of

NEAR = 0.005
"""A footstep this near the search's counts as the same, m at size 1."""


@dataclass(frozen=True)
class Errors:
    legs: NDArray[np.int64]
    by_method: dict[str, Array]
    """The distance from each of the search's footsteps, m at size 1."""

    def rows(self) -> list[dict[str, Any]]:
        """Mean errors, cm."""
        baseline = self.by_method[BASELINE].mean()
        return [
            {
                "method": method,
                **{f"{n}_cm": 100 * errors[self.legs == i].mean() for i, n in enumerate(LEGS)},
                "all_cm": 100 * errors.mean(),
                "of_baseline": errors.mean() / baseline,
                "within_5_mm": (errors < NEAR - 1e-9).mean(),
            }
            for method, errors in self.by_method.items()
        ]


class Examiner:
    """Fits methods to training runs, the baseline always, and tests them on others."""

    def __init__(self, methods: Sequence[str], training: Iterable[Scene]) -> None:
        self._edges = edges_needed(methods)
        self.feet: list[FootLibrary] = foot_libraries(
            Contexts.joined([contexts_of(scene, self._edges) for scene in training])
        )
        self._predictors: dict[str, list[Predictor]] = {
            method: [METHODS[method](foot) for foot in self.feet]
            for method in dict.fromkeys([BASELINE, *methods])
            if method != DEFAULT_METHOD
        }

    def errors(self, scenes: Iterable[Scene], library: Library | None) -> Errors:
        """With a library, the default is tested too."""
        parts, default = [], []
        for scene in scenes:
            parts.append(contexts_of(scene, self._edges))
            default += library_errors(library, scene) if library else []
        test = Contexts.joined(parts)
        by_method = {method: np.zeros(len(test.legs)) for method in self._predictors}
        for leg in np.unique(test.legs):
            contexts = test.of_leg(leg)
            for method, predictors in self._predictors.items():
                misses = predictors[leg](contexts) - contexts.footsteps
                by_method[method][test.legs == leg] = np.linalg.norm(misses, axis=1)
        return Errors(
            test.legs, by_method | ({DEFAULT_METHOD: np.array(default)} if library else {})
        )


def library_errors(library: Library, scene: Scene) -> list[float]:
    """Of the library's first choice, with no backing up and no help from the search."""
    terrain, track, errors = scene.terrain, scene.track, []
    for feet, turn, foothold in scene.situations:
        options, scores = library.advise(terrain, track, feet, turn)
        if len(options):
            choice = options[scores.argmax()]
        else:
            choice = np.array(aim_of(terrain.model, track, feet, turn)[:2])
        errors.append(float(np.linalg.norm(choice[:2] - foothold)) / terrain.robot.size)
    return errors
