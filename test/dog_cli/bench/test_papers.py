import math

import pytest

from dog_cli.bench.papers.centering import Comparison, WorldLaps
from dog_cli.bench.papers.reduction import errors_by_rank
from dog_cli.bench.papers.table_one import compare_centerings, table_one
from dog_cli.reports.page import Page
from dog_model.errors import InputError
from dog_model.geometry.shapes import CIRCLES
from dog_stack.runs.metrics import Metrics
from omni_gait.kit import Kit
from omni_gait.shipped import choose_basis
from robots import littledog


def world(policy, **lap_times):
    laps = {
        (centering, path): Metrics(seconds, 0.01, 0.05, 0.02, math.isnan(seconds))
        for centering, seconds in lap_times.items()
        for path in CIRCLES
    }
    return WorldLaps(policy, laps)


def test_a_gain_compares_each_world_with_itself_and_failures_are_shown():
    kit = Kit.of(littledog(), "paper")
    policy = kit.proportional_policy()
    worlds = [
        world(policy, learned=6, none=10),
        world(None, learned=22, none=20),
        world(policy, learned=math.nan, none=99),
    ]
    tables = table_one({"dog": Comparison(kit, ["learned", "none"], worlds)}).tables
    gain = tables["What learned centering saves over none"][0]
    assert gain["lap time saved (%)"].mean == pytest.approx((40 - 10) / 2)
    assert (gain["faster in"], gain["in the paper (%)"]) == ("1 of 2", 32)
    learned = tables["Table I, dog: seeds 1 to 3; adapt failed in 1"][0]
    assert (learned["lap (s)"].mean, learned["falls"], learned["unfinished"]) == (14, 1, 1)


def test_bad_options_are_refused_before_anything_runs():
    with pytest.raises(InputError, match="choose littledog or busdog"):
        compare_centerings(["go1"], 1, 1)
    with pytest.raises(InputError, match="adapting takes"):
        compare_centerings([], 1, 1, duration=0)


def test_the_shipped_basis_predicts_held_out_worlds_better_than_plain_least_squares():
    rank_two = errors_by_rank(choose_basis(Kit.of(littledog(), "paper")))[1]
    assert rank_two["reduced rank"] < min(rank_two["least squares"], rank_two["simulators' mean"])


def test_a_page_shows_text_as_text(tmp_path):
    page = Page("<b>")
    page.table("a & b", [{"name": "<script>"}])
    page.save(tmp_path / "page.html")
    text = (tmp_path / "page.html").read_text()
    assert "<td>&lt;script&gt;</td>" in text and "<b>" not in text
