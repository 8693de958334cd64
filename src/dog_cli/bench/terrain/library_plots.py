"""The drawings of `omnidog bench library`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from dog_cli.reports.figures import save_figure
from dog_model.kinds import DEFAULT_METHOD
from gait_library.learned.evaluation import Errors
from gait_library.report.contexts import PATCH
from gait_library.report.embeddings import Principal


def draw_histograms(file: Path, errors: Errors) -> None:
    figure = Figure(figsize=(13, 6), layout="constrained")
    panels = figure.subplots(3, 6, sharex=True, sharey=True)
    for axes, (method, found) in zip(panels.flat, errors.by_method.items(), strict=True):
        shares = np.full(len(found), 100 / len(found))
        color = "tab:orange" if method == DEFAULT_METHOD else "tab:blue"
        axes.hist(np.minimum(100 * found, 7.9), 16, (0, 8), weights=shares, color=color)
        axes.set_title(f"{method}: {100 * found.mean():.2f} cm", fontsize=10)
    figure.supxlabel("distance from the search's footstep (cm); the last bar holds all beyond")
    figure.supylabel("steps (%)")
    save_figure(file, figure)


def draw_eigen_heightmaps(file: Path, found: Principal) -> None:
    figure = Figure(figsize=(12, 4.6), layout="constrained")
    for index, axes in enumerate(figure.subplots(2, 6).flat):
        patch = found.axes[:, index].reshape(PATCH, PATCH)
        limit = np.abs(patch).max()
        axes.imshow(patch, cmap="RdBu_r", vmin=-limit, vmax=limit, origin="lower")
        axes.set(xticks=[], yticks=[], title=f"{index + 1}: {found.importance[index]:.2f}")
    figure.suptitle(
        "Eigen-heightmaps and their importance (front left foot; the robot faces right)"
    )
    save_figure(file, figure)
