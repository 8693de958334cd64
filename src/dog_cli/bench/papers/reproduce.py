"""`omnidog reproduce`: both papers' tables and figures on one page."""

from collections.abc import Mapping
from pathlib import Path

from dog_cli.bench.findings import Row
from dog_cli.bench.papers.centering import ENGINE, Comparison
from dog_cli.bench.papers.figures import comparison_figure, offset_figure
from dog_cli.bench.papers.reduction import errors_by_rank
from dog_cli.bench.papers.table_one import compare_centerings, table_one
from dog_cli.bench.terrain.library_report import library_report
from dog_cli.reports.page import Page
from dog_cli.reports.path_figure import path_figure
from dog_model.geometry.shapes import CIRCLES
from dog_stack.headless import follow
from omni_gait.balance.adaptation import DURATION
from omni_gait.shipped import choose_basis

_PUBLISHED_STEPS: list[Row] = [
    {"method": "the mean step", "error (cm)": "about 3", "within 5 mm": 0.025},
    {"method": "nearest neighbour", "error (cm)": "about 2.9", "within 5 mm": 0.15},
    {"method": "on Canny edges", "error (cm)": "about 0.36 less than that"},
]


def reproduce(file: Path, seeds: int, runs: int, workers: int | None) -> None:
    page = Page("Two papers, reproduced by omnidog")
    page.paragraph(
        "Every figure is from simulation, unless it is marked as published. ± is a 95 % interval."
    )
    _add_path_following(page, compare_centerings([], seeds, workers))
    _add_gait_library(page, runs, workers)
    page.save(file)


def _add_path_following(page: Page, comparisons: Mapping[str, Comparison]) -> None:
    page.heading("Kolter and Ng: Learning omnidirectional path following")
    page.paragraph(
        "The paper's gait, follower, learner and fit run as published. Their settings and a basis"
        f" of rank 2 come from training worlds. Each robot here is a new one, in PyBullet: it has"
        f" {DURATION:g} s to adapt, and then laps three circles of radius 0.5 m without learning."
        " The bus dog is LittleDog's body on hobby servos. An offset in proportion to the velocity"
        " stands in for the paper's hand-tuned centering. Means are over the finished laps."
        " A robot whose adapt failed laps with the proportional offset, and counts as learned."
        " The paper gives no radius, so compare its gains and not its times."
    )
    for title, rows in table_one(comparisons).tables.items():
        page.table(title, rows)
    page.figure("Table I, drawn", comparison_figure(comparisons))

    laps, policies = {}, {}
    for robot, found in comparisons.items():
        kit = found.kit
        adapted = [
            (seed, each.learned) for seed, each in enumerate(found.worlds, 1) if each.learned
        ]
        for seed, policy in adapted[:1]:
            title = f"{robot}, seed {seed}"
            laps[title] = follow(CIRCLES["circle-spin"](), kit, policy, ENGINE, seed, frozen=True)
            policies[title] = policy, kit.values["trot_gait.paper"]["max_skew"]
    if laps:
        page.figure("Figure 3(a): the spinning circle, with learned centering", path_figure(laps))
        page.figure(
            "Figure 3(b): the learned offset as the direction of travel turns once round, at"
            " several skews ω. A dot marks walking forward",
            offset_figure(policies),
        )
    for robot, found in comparisons.items():
        title = f"Footnote 11, {robot}: the offset's error (mm) from 12 manoeuvres, in MuJoCo"
        page.table(f"{title} worlds held out of the basis", errors_by_rank(choose_basis(found.kit)))


def _add_gait_library(page: Page, runs: int, workers: int | None) -> None:
    findings, figures = library_report(runs, workers)
    page.heading("Schreiber: A gait library for rapid quadruped locomotion")
    page.paragraph(
        f"Each method learns from {runs} runs of the footstep search over generated terrain, and"
        " predicts the search's steps on as many other runs. A raw prediction is scored as it is;"
        " a validated one is first moved to a foothold that the robot can take. The method named"
        " default is omnidog's own. The report had another planner and other terrain, so compare"
        " its methods with each other and not its centimetres with ours."
    )
    page.table("As published", _PUBLISHED_STEPS)
    for title, rows in findings.tables.items():
        page.table(title, rows)
    for caption, figure in figures.items():
        page.figure(caption, figure)
