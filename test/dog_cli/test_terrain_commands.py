import json
import sys

import numpy as np
import pytest

from dog_cli.main import main
from dog_model.height_map_files import write_height_map
from planning import shaped

ACROSS = "--start -0.45 0 0 --goal 0.45 0 0"


@pytest.fixture
def omnidog(monkeypatch, capsys, tmp_path):
    """Runs a command line in a folder with two maps; gives the exit status and the output."""
    monkeypatch.chdir(tmp_path)
    for name, height in (("step", 0.04), ("wall", 0.5)):
        write_height_map(
            tmp_path / f"{name}.npz", shaped(lambda x, y, h=height: h * (abs(x) < 0.15))
        )

    def run(line):
        monkeypatch.setattr(sys, "argv", ["omnidog", *line.split()])
        with pytest.raises(SystemExit) as ended:
            main()
        out, err = capsys.readouterr()
        return ended.value.code, json.loads(out) if "--json" in line and out else err

    return run


@pytest.mark.parametrize("planner", ["library", "search"])
def test_plan_prints_steps_on_the_ground(omnidog, planner):
    status, plan = omnidog(f"plan step.npz {ACROSS} --planner {planner} --json")
    assert (status, set(plan)) == (0, {"steps", "cost", "seconds"})
    assert {step["foot"] for step in plan["steps"]} == {"fl", "fr", "bl", "br"}
    for step in plan["steps"]:
        assert step["source"] == planner
        assert step["z"] == pytest.approx(0.04 * (abs(step["x"]) < 0.15))


def test_cross_writes_a_trace_and_a_report(omnidog, tmp_path):
    status, run = omnidog(
        f"cross step.npz {ACROSS} --seed 1000 --trace t.csv --report r.png --json"
    )
    assert (status, run["success"]) == (0, True)
    trace = np.genfromtxt("t.csv", delimiter=",", names=True)
    assert trace["x"][[0, -1]] == pytest.approx([-0.45, 0.45], abs=0.02)
    assert trace["z"].max() > 0.17
    assert (tmp_path / "r.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        (f"plan wall.npz {ACROSS}", 1, "no plan: after"),
        (f"cross wall.npz {ACROSS}", 1, "no plan: after"),
        ("plan step.npz", 2, "give --start"),
        ("cross step.npz --start 3 0 0 --goal 0 0 0", 2, "off the map"),
        (f"plan absent.npz {ACROSS}", 2, "absent.npz"),
        ("plan rocks --goal 0.9 0 90", 2, "looks like degrees"),
        (f"cross step.npz {ACROSS} --trace step.npz", 2, "already uses"),
        ("plan rocks --method guess", 2, "choose from mean, nearest"),
        ("plan rocks --library step.npz", 2, "not an omnidog gait library"),
        ("plan rocks --set footstep_server.strid=1", 2, "stride"),
        ("library build --out l.npz --runs 0", 2, "at least one run"),
        ("bench crossing --boards nowhere", 2, "nowhere"),
    ],
)
def test_a_failure_gets_its_status_and_one_message(omnidog, line, status, message):
    found, said = omnidog(line)
    assert (found, said.count("\n")) == (status, 1)
    assert message in said


def test_a_library_is_built_extended_inspected_tested_and_used(omnidog, tmp_path):
    assert omnidog("library build --out a.npz --runs 2 --workers 1")[0] == 0
    assert omnidog("library build --out b.npz --runs 1 --seed 1 --add a.npz --workers 1")[0] == 0
    assert not list(tmp_path.glob("*.work"))
    assert omnidog("library info b.npz --json")[1]["runs"] == 3
    rows = omnidog("library eval b.npz --method pca --method default --runs 1 --workers 1 --json")[
        1
    ]
    assert [row["method"] for row in rows["methods"]] == ["mean", "pca", "cheapest", "default"]
    assert omnidog("plan stairs:1000 --library b.npz --method nearest")[0] == 0
