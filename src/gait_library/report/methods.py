"""Every method by name, and how one of them plans."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from dog_model.errors import InputError, require_extra
from dog_model.kinds import DEFAULT_METHOD
from gait_library.learned.advisers import Adviser, CheapestAdviser, PredictorAdviser, StepContext
from gait_library.learned.records import Scene, Situation
from gait_library.report.contexts import EDGES, Contexts, frames, terrain_images
from gait_library.report.embeddings import Embedding, Embeddings
from gait_library.report.predictors import (
    Nearest,
    Predictor,
    mean_step,
    support_vectors,
    with_fallback,
)
from gait_library.terrain.footholds import Layer
from gait_library.terrain.layers import Terrain

BASELINE = "mean"
CHEAPEST = "cheapest"
"""The baseline that takes the cheapest foothold, and learns nothing."""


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
ALL_METHODS = (*METHODS, CHEAPEST, DEFAULT_METHOD)


def edges_needed(methods: Iterable[str]) -> list[str]:
    """Refuses a name that is no method's, and a method whose library isn't installed."""
    needed = set()
    for method in methods:
        if method not in ALL_METHODS:
            raise InputError(f"no method is named {method!r}; choose from {', '.join(ALL_METHODS)}")
        needed.add("canny" if method in ("canny-pca", "mixed", "distance-fallback") else method)
    if "svr" in needed:
        require_extra("train", "sklearn")
    if edges := [name for name in EDGES if name in needed]:
        require_extra("train", "skimage")
    return edges


def contexts_of(scene: Scene, edges: Sequence[str]) -> Contexts:
    images = terrain_images(scene.terrain, edges)
    return Contexts.of(scene.terrain, images, scene.track, scene.situations)


def foot_libraries(training: Contexts) -> list[FootLibrary]:
    if np.bincount(training.legs, minlength=4).min() < 2:
        raise InputError("the report's methods need at least two recorded steps of each foot")
    return [FootLibrary(training.of_leg(leg)) for leg in range(4)]


class MethodPredictor:
    """One of `METHODS`, fitted to recorded runs, as a `FootstepPredictor`."""

    def __init__(self, method: str, scenes: Iterable[Scene]) -> None:
        self._edges = edges_needed([method])
        training = Contexts.joined([contexts_of(scene, self._edges) for scene in scenes])
        self._predictors = [METHODS[method](foot) for foot in foot_libraries(training)]
        self._images: tuple[Terrain, dict[str, Layer]] | None = None

    def predict(self, context: StepContext) -> tuple[float, float]:
        terrain = context.terrain
        if self._images is None or self._images[0] is not terrain:
            self._images = terrain, terrain_images(terrain, self._edges)
        situation = Situation(context.stance, context.step, np.zeros(2))
        contexts = Contexts.of(terrain, self._images[1], context.track, [situation])
        footstep = complex(*self._predictors[context.leg](contexts)[0])
        center, heading = frames(context.feet[None])
        place = complex((center + heading * terrain.robot.size * footstep).item())
        return place.real, place.imag


def method_adviser(method: str, scenes: Iterable[Scene]) -> Adviser:
    """Plans by any method but the default."""
    if method == CHEAPEST:
        return CheapestAdviser()
    return PredictorAdviser(MethodPredictor(method, scenes))
