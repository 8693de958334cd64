"""How well each way of fitting predicts the offsets of worlds that it has never seen."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dog_cli.bench.findings import Findings, Row
from dog_cli.bench.runner import first_seeds, over_seeds
from dog_model.geometry.arrays import Array
from dog_stack.setup.training import world_offsets
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis
from omni_gait.policies.regression import (
    coefficient_pca,
    least_squares,
    output_pca,
    reduced_rank,
    ridge,
)
from omni_gait.policies.samples import Samples
from omni_gait.shipped import choose_basis

Fit = Callable[[Any, Array], Array]
"""From the indices of some manoeuvres and their offsets to (features, 2) coefficients."""

_RANKS = range(1, 7)
_COUNTS = (3, 4, 6, 8, 12, 16, 24, 48)
_DRAWS = 10
"""Random choices of manoeuvres for each world."""
_OURS = "reduced rank with prior"


def measure_reduction(
    kit: Kit, engines: list[str], seeds: int, workers: int | None, plot: Path | None
) -> Findings:
    basis, findings = choose_basis(kit), Findings()
    rank = basis.vectors.shape[2]
    fits = {each: _fits(basis, each) for each in _RANKS}
    for engine in engines:
        work = partial(world_offsets, kit, engine, len(basis.manoeuvres))
        found = over_seeds(work, first_seeds(seeds), f"{engine} worlds", workers)
        error = partial(_error, basis, np.array([world["offsets"] for world in found]))
        findings.tables[f"{engine}: error (mm) from 12 manoeuvres"] = [
            {"rank": each, **{name: error(fit, 12) for name, fit in fits[each].items()}}
            for each in _RANKS
        ]
        by_count = {n: {name: error(fit, n) for name, fit in fits[rank].items()} for n in _COUNTS}
        findings.tables[f"{engine}: error (mm) at rank {rank}"] = [
            {"manoeuvres": count, **errors} for count, errors in by_count.items()
        ]
        ours = by_count[12][_OURS if _OURS in by_count[12] else "reduced rank"]
        for name in ("simulators' mean", "ridge least squares"):
            share = ours / by_count[12][name]
            findings.at_most(f"{engine}, 12 manoeuvres: error over {name}", share, 0.5)
    if plot:
        _draw(findings, plot)
    return findings


def errors_by_rank(basis: Basis) -> list[Row]:
    """Without simulating: the last fifth of the basis's worlds is predicted from the others."""
    offsets = basis.known_offsets
    training, held_out = np.split(offsets, [len(offsets) * 4 // 5])
    smaller = Basis.reduce(basis.gait, basis.manoeuvres, training)
    return [
        {"rank": rank}
        | {name: _error(smaller, held_out, fit, 12) for name, fit in _fits(smaller, rank).items()}
        for rank in _RANKS
    ]


def _fits(basis: Basis, rank: int) -> dict[str, Fit]:
    x, mean = basis.features, basis.mean_policy.coefficients.T
    whole = basis.offsets[basis.measured.all(axis=1)]

    def within(method: Callable[[Array, Array, int], Array]) -> Fit:
        vectors = [method(x, whole[..., axis].T, rank) for axis in (0, 1)]
        return lambda rows, y: np.column_stack(
            [a @ least_squares(x[rows] @ a, y[:, axis]) for axis, a in enumerate(vectors)]
        )

    def ridge_fit(penalty: float, rows: Any, y: Array) -> Array:
        return ridge(x[rows], y, penalty)

    # Ridge gets the penalty that serves it best on training worlds.
    ridges = [partial(ridge_fit, penalty) for penalty in np.logspace(-4, 1, 6)]
    fits: dict[str, Fit] = {
        "reduced rank": within(reduced_rank),
        "PCA of coefficients": within(coefficient_pca),
        "PCA of offsets": within(output_pca),
        "least squares": lambda rows, y: least_squares(x[rows], y),
        "ridge least squares": min(ridges, key=lambda fit: _error(basis, whole[:10], fit, 12)),
        "simulators' mean": lambda rows, y: mean,
    }
    if basis.noise == 0:
        return fits
    prior = Basis.reduce(basis.gait, basis.manoeuvres, basis.known_offsets, rank)

    def with_prior(rows: Any, y: Array) -> Array:
        return prior.fit(Samples(basis.gait, basis.manoeuvres[rows], y)).coefficients.T

    return {_OURS: with_prior, **fits}


def _error(basis: Basis, worlds: Array, fit: Fit, count: int) -> float:
    """The RMS, mm, over the manoeuvres that the fit was not given."""
    random, squares = np.random.default_rng(0), []
    for offsets in np.repeat(worlds, _DRAWS, axis=0):
        given, others = np.split(
            random.permutation(np.flatnonzero(np.isfinite(offsets[:, 0]))), [count]
        )
        squares.append((basis.features[others] @ fit(given, offsets[given]) - offsets[others]) ** 2)
    return 1000 * float(np.sqrt(np.concatenate(squares).mean()))


def _draw(findings: Findings, file: Path) -> None:
    from matplotlib.figure import Figure

    from dog_cli.reports.figures import save_figure

    rows = len(findings.tables) // 2
    figure = Figure(figsize=(11, 0.8 + 3.2 * rows), layout="constrained")
    panels = np.ravel(np.array(figure.subplots(rows, 2)))
    for axes, (title, table) in zip(panels, findings.tables.items(), strict=True):
        across, *methods = table[0]
        for method in methods:
            style = ".:" if "PCA" in method else ".-"  # One PCA lies on top of reduced rank.
            axes.plot(
                [row[across] for row in table], [row[method] for row in table], style, label=method
            )
        axes.set(title=title, xlabel=across, ylim=(0, 2 * table[0]["simulators' mean"]))
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4)
    save_figure(file, figure)
