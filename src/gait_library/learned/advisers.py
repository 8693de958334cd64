"""What may rank a step's footholds in place of the library: your own predictor, or the cost."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from gait_library.learned.features import FEATURE_NAMES, Features, describe
from gait_library.learned.options import NO_PROPOSALS, Option
from gait_library.search.stepping import NextStep, Track, aim_of
from gait_library.terrain.layers import Terrain

_PRECISION = 0.02
"""An option this much further from the predicted footstep is e times less likely, m at size 1."""
_COST_SCALE = 0.3
"""So is one that costs this much more."""


class Advice(NamedTuple):
    options: list[Option]
    scores: Features
    """The log of each option's likelihood, plus any constant."""


class Adviser(Protocol):
    def advise(self, terrain: Terrain, track: Track, feet: Array, step: NextStep) -> Advice:
        """The valid footholds of the next step."""


@dataclass(frozen=True, eq=False)
class StepContext:
    """The robot before a step. Places are in the map frame, m."""

    terrain: Terrain
    track: Track
    stance: Array
    """The feet as the search's rules take them."""
    step: NextStep

    @property
    def leg(self) -> int:
        """The one that steps: an index into `LEGS`."""
        return self.step.leg

    @property
    def feet(self) -> Array:
        """(4, 3): their centres."""
        return self.stance[:, :3].copy()

    @property
    def ground(self) -> HeightMap:
        return self.terrain.surface

    @property
    def route(self) -> Array:
        """(n, 3): the body's x, y and yaw from here to the goal."""
        return self.track[self.step.progress :, :3].copy()

    @property
    def aim(self) -> tuple[float, float]:
        """Where the foot would land on a flat floor."""
        aim = aim_of(self.terrain.model, self.track, self.stance, self.step)
        return aim.x, aim.y

    @property
    def options(self) -> list[Option]:
        """The valid footholds near the aim. There may be none."""
        return self._described[0]

    @property
    def features(self) -> dict[str, Features]:
        """What the library's ranker sees, by name, with a value for each of the `options`."""
        return dict(zip(FEATURE_NAMES, self._described[1].T, strict=True))

    @cached_property
    def _described(self) -> tuple[list[Option], Features]:
        model, grid = self.terrain.model, self.terrain.grid
        return describe(model, grid, self.track, self.stance, self.step, NO_PROPOSALS)


class FootstepPredictor(Protocol):
    def predict(self, context: StepContext) -> Sequence[float]:
        """Where the foot should land: x and y in the map frame, m."""


class PredictorAdviser:
    """The valid footholds nearest to the predicted one come first."""

    def __init__(self, predictor: FootstepPredictor) -> None:
        self._predictor = predictor

    def advise(self, terrain: Terrain, track: Track, feet: Array, step: NextStep) -> Advice:
        context = StepContext(terrain, track, feet, step)
        if not context.options:
            return Advice([], np.empty(0, np.float32))
        place = predicted(self._predictor, context)
        misses = np.array([math.dist(place, (each.x, each.y)) for each in context.options])
        return Advice(context.options, np.float32(-1 / _PRECISION / terrain.robot.size) * misses)


class CheapestAdviser:
    """The baseline that has learned nothing: the cheapest valid foothold comes first."""

    def advise(self, terrain: Terrain, track: Track, feet: Array, step: NextStep) -> Advice:
        options = StepContext(terrain, track, feet, step).options
        return Advice(options, np.array([-each.cost / _COST_SCALE for each in options], np.float32))


def predicted(predictor: FootstepPredictor, context: StepContext) -> tuple[float, float]:
    answer = predictor.predict(context)
    try:
        x, y = map(float, answer)
    except (TypeError, ValueError):
        x = y = math.nan
    if not math.isfinite(x + y):
        name = type(predictor).__name__
        raise InputError(f"{name}.predict must return a finite x and y, not {answer!r:.80}")
    return x, y
