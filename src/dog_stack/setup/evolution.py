"""CMA-ES over settings, for costs that differ from world to world."""

import warnings
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dog_model.errors import from_extra
from dog_model.io.parallel import run_jobs
from dog_model.settings import Values
from omni_gait.kit import Knob

POPULATION = 14


def evolve(
    start: Values,
    knobs: Sequence[Knob],
    cost_in: Callable[[int], Callable[[Values], float]],
    generations: range,
    spread: float,
    workers: int | None,
) -> Iterator[tuple[Values, float]]:
    """The search's centre and its median cost, after each generation.

    `cost_in` gives a generation's cost function. Its candidates share their worlds, which makes
    the ranking fair. `spread` is the first standard deviation, as a share of each knob's range.
    """
    with from_extra("train"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It asks for Matplotlib, which it doesn't need here.
        import cma

    knobs = [_including(knob, start[knob.group.section][knob.name]) for knob in knobs]
    # With this many knobs and so few runs, their correlations can't be learned.
    options = {"popsize": POPULATION, "bounds": [0, 1], "CMA_diagonal": True, "CMA_mirrors": 0.5}
    options |= {"CMA_mirrormethod": 0, "seed": 1 + generations.start, "verbose": -9}
    search = cma.CMAEvolutionStrategy(_encode(start, knobs), spread, options)
    for generation in generations:
        points = search.ask()
        candidates = [_decode(knobs, point) for point in points]
        costs = [each for _, each in sorted(run_jobs(cost_in(generation), candidates, workers))]
        search.tell(points, costs)
        yield _decode(knobs, search.result.xfavorite), float(np.median(costs))


def _including(knob: Knob, value: float) -> Knob:
    """With a range that takes in the value, and reaches no further down from it than up."""
    room = max(knob.high - value, 0.3 * abs(value))
    return knob._replace(low=max(min(knob.low, value), value - room), high=max(knob.high, value))


def _encode(values: Values, knobs: Sequence[Knob]) -> list[float]:
    shares = [(values[g.section][name] - low) / (high - low) for g, name, low, high in knobs]
    return [max(0.01, min(0.99, share)) for share in shares]


def _decode(knobs: Sequence[Knob], point: Sequence[float]) -> Values:
    values: Values = {}
    for (group, name, low, high), share in zip(knobs, point, strict=True):
        value = float(f"{low + share * (high - low):.3g}")
        values.setdefault(group.section, {})[name] = max(low, min(high, value))
    return values
