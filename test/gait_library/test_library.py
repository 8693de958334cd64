import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from dog_model.errors import InputError
from gait_library.learned import library_files
from gait_library.learned.features import FEATURES, describe
from gait_library.learned.library_files import LIBRARY_FILE, SHIPPED, read_runs
from gait_library.learned.options import NO_PROPOSALS
from gait_library.learned.ranker import Ranker
from gait_library.learned.records import Run, scenes_of
from gait_library.library import Library, open_library
from gait_library.planner import Planner
from planning import searched, shipped
from robots import a1, littledog


def run_of(seed):
    _, planner, plan = searched(seed)
    return Run.of(planner.terrain, plan)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    file = tmp_path_factory.mktemp("library") / "small.npz"
    Library.build(littledog(), [run_of(1012), run_of(1013)]).save(file)
    return file


@pytest.mark.parametrize("seed", [1008, 1015])
def test_a_stored_run_gives_back_the_same_options_and_features(seed):
    run = run_of(seed)
    original, (restored,) = run.on(searched(seed)[1].terrain), scenes_of(littledog(), [run])
    for feet, turn, _ in original.situations:
        before, after = (
            describe(s.terrain.model, s.terrain.grid, s.track, feet, turn, NO_PROPOSALS)[1]
            for s in (original, restored)
        )
        assert np.allclose(before, after, atol=1e-3)


def test_the_ranker_learns_a_rule_that_is_not_linear():
    features = np.random.default_rng(0).normal(size=(5000, 5, FEATURES)).astype(np.float32)
    chosen = np.abs(features[:, :4, 3]).argmin(axis=1)
    ranker = Ranker.fit(features[:4500], np.full(4500, 4), chosen[:4500])
    guesses = [ranker.scores(options[:4]).argmax() for options in features[4500:]]
    assert np.mean(guesses == chosen[4500:]) > 0.8


def test_a_recorded_plan_is_recalled_at_once_and_after_a_restart(small, tmp_path):
    course, _, teacher = searched(1009)

    def planner():
        return Planner(littledog(), course.height_map, open_library(littledog(), small, tmp_path))

    def footholds(planner):
        return np.array([step[:3] for step in planner.plan(course.start, course.goal).steps])

    serving, wanted = planner(), np.array([step[:3] for step in teacher.steps])
    assert not np.array_equal(footholds(serving), wanted)
    assert serving.record(teacher) == len(teacher.steps)
    assert footholds(serving) == pytest.approx(wanted, abs=1e-6)
    restarted = planner()
    assert footholds(restarted) == pytest.approx(wanted, abs=1e-6)
    assert restarted.record(teacher) == 0


def test_a_damaged_record_is_left_out_and_the_journal_has_a_cap(small, tmp_path, monkeypatch):
    monkeypatch.setattr(library_files, "MAX_RECORDS", 2)
    library = open_library(littledog(), small, tmp_path)
    plans = [(planner.terrain, plan) for _, planner, plan in map(searched, (1008, 1009, 1015))]
    assert library.record(*plans[0]) and library.record(*plans[1])
    with pytest.raises(InputError, match="full, at 2 records"):
        library.record(*plans[2])
    first, _ = sorted(tmp_path.iterdir())
    first.write_bytes(first.read_bytes()[:500])
    reopened = open_library(littledog(), small, tmp_path)
    assert len(reopened.runs) == 3 and first.name in reopened.skipped[0]
    with pytest.raises(InputError, match="truncated"):
        read_runs(tmp_path, littledog())


_RECORDER = """
import itertools, sys
from dataclasses import replace
from pathlib import Path
from gait_library.library import open_library
from planning import searched
_, planner, plan = searched(1008)
library = open_library(planner.robot, Path(sys.argv[1]), Path(sys.argv[2]))
for number in itertools.count(1):
    library.record(planner.terrain, replace(plan, route=plan.route + 1e-9 * number))
    print(number, flush=True)
"""


def test_a_kill_loses_no_acknowledged_record(small, tmp_path):
    command = [sys.executable, "-c", _RECORDER, small, tmp_path]
    support = Path(__file__).parents[1] / "support"
    with subprocess.Popen(command, cwd=support, stdout=subprocess.PIPE) as recorder:
        for _ in range(20):
            assert recorder.stdout.readline()
        recorder.kill()
        acknowledged = 20 + len(recorder.stdout.readlines())
    assert len(read_runs(tmp_path, littledog())) - acknowledged in (0, 1)
    assert len(open_library(littledog(), small, tmp_path).runs) >= 2 + acknowledged


def test_a_library_is_tied_to_its_robot(small):
    assert open_library(a1()) is None
    with pytest.raises(InputError, match="made for the robot"):
        open_library(a1(), small)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("ranker", lambda a: a[:-1]),
        ("ranker", lambda a: a * np.nan),
        ("memories", lambda a: a[1:]),
        ("steps", lambda a: a + 7),
        ("lengths", lambda a: a[:2]),
        ("feet", lambda a: a[:, :2]),
        ("route", lambda a: a.astype(str)),
    ],
)
def test_a_damaged_library_is_refused(small, tmp_path, name, damage):
    arrays = LIBRARY_FILE.read(small, None)[1]
    LIBRARY_FILE.write(tmp_path / "bad.npz", littledog(), arrays | {name: damage(arrays[name])})
    with pytest.raises(InputError, match=r"bad\.npz: damaged"):
        open_library(littledog(), tmp_path / "bad.npz")


def test_the_shipped_library_is_small_and_never_grows():
    assert SHIPPED.stat().st_size <= 20e6
    with pytest.raises(InputError, match="no journal"):
        shipped().record(searched(1008)[1].terrain, searched(1008)[2])
