"""Every method by name, and how one of them plans."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from dog_model.arrays import Array
from dog_model.errors import InputError
from dog_model.kinds import DEFAULT_METHOD
from gait_library.learned.features import NO_PROPOSALS, describe
from gait_library.learned.records import Scene, Situation
from gait_library.learned.walk import Advice
from gait_library.report.contexts import EDGES, Contexts, frames, terrain_images
from gait_library.report.embeddings import Embedding, Embeddings
from gait_library.report.predictors import (
    Nearest,
    Predictor,
    mean_step,
    support_vectors,
    with_fallback,
)
from gait_library.search.stepping import NextStep, Track
from gait_library.terrain.footholds import Layer
from gait_library.terrain.layers import Terrain

BASELINE = "mean"

_PRECISION = 0.02
"""An option this much further from the predicted footstep is e times less likely, m at size 1."""


class FootLibrary(Embeddings):
    """One foot's contexts and footsteps."""

    def nearest(self, embedding: Embedding) -> Nearest:
        return Nearest(self.training, embedding)

    @cached_property
    def canny_pca_nearest(self) -> Nearest:
        return self.nearest(self.canny_pca())


def _by_edges(name: str) -> Callable[[FootLibrary], Predictor]:
    return lambda foot: foot.nearest(foot.edges(name))


METHODS: dict[str, Callable[[FootLibrary], Predictor]] = {
    BASELINE: lambda foot: mean_step(foot.training),
    "nearest": lambda foot: foot.nearest(foot.raw()),
    "metric-diagonal": lambda foot: foot.nearest(foot.diagonal()),
    "metric-low-rank": lambda foot: foot.nearest(foot.low_rank()),
    **{name: _by_edges(name) for name in EDGES},
    "pca": lambda foot: foot.nearest(foot.pca(0.0)),
    "pca-importance": lambda foot: foot.nearest(foot.pca(1.0)),
    "pca-sqrt": lambda foot: foot.nearest(foot.pca(0.5)),
    "canny-pca": lambda foot: foot.canny_pca_nearest,
    "mixed": lambda foot: with_fallback(foot.canny_pca_nearest, by_context=False),
    "distance-fallback": lambda foot: with_fallback(foot.canny_pca_nearest, by_context=True),
    "context-pca": lambda foot: foot.nearest(foot.context_pca),
    "svr": lambda foot: support_vectors(foot.training, foot.context_pca),
}


def edges_needed(methods: Iterable[str]) -> list[str]:
    """Refuses a name that is no method's."""
    needed = set()
    for method in methods:
        if method != DEFAULT_METHOD and method not in METHODS:
            raise InputError(
                f"no method is named {method!r}; choose from {DEFAULT_METHOD}, {', '.join(METHODS)}"
            )
        needed.add("canny" if method in ("canny-pca", "mixed", "distance-fallback") else method)
    return [name for name in EDGES if name in needed]


def contexts_of(scene: Scene, edges: Sequence[str]) -> Contexts:
    images = terrain_images(scene.terrain, edges)
    return Contexts.of(scene.terrain, images, scene.track, scene.situations)


def foot_libraries(training: Contexts) -> list[FootLibrary]:
    if np.bincount(training.legs, minlength=4).min() < 2:
        raise InputError("the report's methods need at least two recorded steps of each foot")
    return [FootLibrary(training.of_leg(leg)) for leg in range(4)]


class MethodAdviser:
    """Plans by a method: the valid footholds nearest to its footstep come first."""

    def __init__(self, method: str, scenes: Iterable[Scene]) -> None:
        self._edges = edges_needed([method])
        training = Contexts.joined([contexts_of(scene, self._edges) for scene in scenes])
        self._predictors = [METHODS[method](foot) for foot in foot_libraries(training)]
        self._images: tuple[Terrain, dict[str, Layer]] | None = None

    def advise(self, terrain: Terrain, track: Track, feet: Array, turn: NextStep) -> Advice:
        options = describe(terrain.model, terrain.grid, track, feet, turn, NO_PROPOSALS)[0]
        if self._images is None or self._images[0] is not terrain:
            self._images = terrain, terrain_images(terrain, self._edges)
        context = Contexts.of(terrain, self._images[1], track, [Situation(feet, turn, np.zeros(2))])
        footstep = complex(*self._predictors[turn.leg](context)[0])
        center, heading = frames(feet[None, :4])
        places = (options[:, 0] + 1j * options[:, 1] - center[0]) / (
            heading[0] * terrain.robot.size
        )
        return Advice(options, np.asarray(-np.abs(places - footstep) / _PRECISION, np.float32))
