from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from dog_cli.reports import check_report_file, write_run_report, write_terrain_report
from dog_cli.reports.path_figure import path_figure
from dog_cli.reports.terrain_figure import terrain_figure
from dog_model.errors import InputError
from dog_model.path import PlanarPath
from dog_model.robot import load_robot
from dog_stack.crossing import cross
from dog_stack.headless import follow
from gait_library.plan import Stance
from gait_library.planner import Planner
from omni_gait.kit import Kit
from rough_ground import GOAL, START, lopsided_map

ROBOT = load_robot()


def run_along(points):
    return follow(PlanarPath.through(points), Kit.of(ROBOT), None, "mujoco")


@pytest.fixture(scope="module")
def run():
    return run_along([(0, 0), (0.2, 0)])


@pytest.fixture(scope="module")
def planner():
    return Planner(ROBOT, lopsided_map())


@pytest.mark.parametrize(
    ("suffix", "start"),
    [(".PNG", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF"), (".html", b"<!doctype html>")],
)
def test_the_suffix_chooses_the_format_and_a_title_stays_text(tmp_path, run, suffix, start):
    write_run_report(file := tmp_path / f"run{suffix}", r"--><script>$\oops$", run, ROBOT)
    assert file.read_bytes().startswith(start) and b"<script>" not in file.read_bytes()
    assert list(tmp_path.iterdir()) == [file]


def test_other_names_are_refused_before_the_run(tmp_path):
    for name in ("run.jpg", "run", "run.gif"):
        with pytest.raises(InputError, match=r"ends in \.png"):
            check_report_file(tmp_path / name)


def test_the_path_figure_holds_both_paths_and_copes_with_a_single_pose(run):
    figure = path_figure({"line": run, "pose": run_along([(5e5, 5e6)])})
    desired, actual, _ = figure.subfigs[0].axes[0].lines
    assert np.array_equal(desired.get_xydata(), run.path.poses[:, :2])
    assert np.array_equal(actual.get_xydata(), run.trace["x", "y"])
    figure.draw_without_rendering()


def test_an_animation_lasts_as_long_as_the_run_and_moves(tmp_path, run):
    write_run_report(tmp_path / "run.gif", "line", run, ROBOT)
    with Image.open(tmp_path / "run.gif") as image:
        first = np.array(image.convert("L"), int)
        assert image.n_frames * image.info["duration"] == pytest.approx(10 * len(run.trace), abs=40)
        image.seek(image.n_frames - 1)
        assert (np.abs(np.array(image.convert("L")) - first)[50:] > 50).sum() > 2000


def test_steps_are_numbered_in_place_and_a_new_plan_replaces_the_rest(planner):
    first = planner.plan(START, GOAL)
    feet = first.start.feet.copy()
    feet[[step.foot for step in first.steps[:3]]] = first.footholds[:3]
    second = replace(first, start=Stance(feet, first.poses[3]), steps=first.steps[3:7])
    texts = terrain_figure("", planner.height_map, [first, second], None).axes[0].texts
    assert [text.get_text() for text in texts] == list("1234567")
    assert [text.xy for text in texts] == [step[1:3] for step in first.steps[:7]]


def test_a_crossing_and_a_map_without_a_plan_are_drawn(tmp_path, planner):
    crossing = cross(planner, START, GOAL, engine="mujoco")
    write_terrain_report(
        tmp_path / "a.svg", "map", planner.height_map, crossing.plans, crossing.trace
    )
    write_terrain_report(tmp_path / "b.svg", "map", planner.height_map, [])
    assert "actual body" in (tmp_path / "a.svg").read_text()
    assert "no plan" in (tmp_path / "b.svg").read_text()
