"""The drawings of `omnidog bench library`."""

import numpy as np
from matplotlib.figure import Figure

from gait_library.report.contexts import PATCH
from gait_library.report.embeddings import Principal
from gait_library.report.evaluation import Errors


def histogram_figure(errors: Errors) -> Figure:
    figure = Figure(figsize=(13, 7.5), layout="constrained")
    panels = figure.subplots(4, 5, sharex=True, sharey=True).ravel()
    for axes, (method, raw) in zip(panels, errors.raw.items(), strict=False):
        valid, shares = errors.validated[method], np.full(len(raw), 100 / len(raw))
        both = [np.minimum(100 * found, 7.9) for found in (raw, valid)]
        axes.hist(both, 16, (0, 8), weights=[shares] * 2, label=["raw", "validated"], rwidth=0.9)
        axes.set_title(f"{method}: {100 * raw.mean():.2f} / {100 * valid.mean():.2f} cm", size=10)
    for axes in panels[len(errors.raw) :]:
        axes.axis("off")
    panels[-1].legend(*panels[0].get_legend_handles_labels(), loc="center", frameon=False)
    figure.supxlabel("distance from the search's footstep (cm); the last bar holds all beyond")
    figure.supylabel("steps (%)")
    return figure


def eigen_heightmap_figure(found: Principal) -> Figure:
    figure = Figure(figsize=(12, 4.6), layout="constrained")
    for index, axes in enumerate(figure.subplots(2, 6).flat):
        patch = found.axes[:, index].reshape(PATCH, PATCH)
        limit = np.abs(patch).max()
        axes.imshow(patch, cmap="RdBu_r", vmin=-limit, vmax=limit, origin="lower")
        axes.set(xticks=[], yticks=[], title=f"{index + 1}: {found.importance[index]:.2f}")
    figure.suptitle(
        "Eigen-heightmaps and their importance (front left foot; the robot faces right)"
    )
    return figure
