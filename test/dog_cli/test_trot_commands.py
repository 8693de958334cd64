import json
import subprocess
import sys

import numpy as np
import pytest

from dog_cli.main import build_app
from dog_stack.setup import safe_speeds
from robots import BUNDLED


def omnidog(*arguments, cwd):
    command = [sys.executable, "-m", "dog_cli", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=300)


def result(*arguments, cwd):
    done = omnidog(*arguments, "--json", cwd=cwd)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_adapt_then_follow_a_file_with_a_trace(tmp_path):
    adapted = result("adapt", "--out", "p.npz", "--seed", 1000, "--duration", 12, cwd=tmp_path)
    assert 10 < adapted["robot_seconds"] <= 12
    (tmp_path / "path.csv").write_text("x,y,yaw\n5,5,1\n5.6,5,1\n")
    options = (
        "--policy",
        "p.npz",
        "--set",
        "sim_driver.seed=1000",
        "--speed",
        0.2,
        "--trace",
        "trace.csv",
    )
    followed = result("follow", "path.csv", *options, cwd=tmp_path)
    assert followed["lap_time"] == pytest.approx(3.3, abs=0.5)
    trace = np.genfromtxt(tmp_path / "trace.csv", delimiter=",", names=True)
    assert ",".join(trace.dtype.names[:11]) == (
        "t,x,y,z,roll,pitch,yaw,contact_fl,contact_fr,contact_bl,contact_br"
    )
    assert tuple(trace[["t", "x", "y", "yaw"]][0]) == pytest.approx((0, 5, 5, 1), abs=0.02)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("follow absent.csv", "absent.csv"),
        ("follow star --speed nan", "path_follower.speed"),
        ("follow star --set trot_gait.perod=1", "did you mean period"),
        ("follow star --policy absent.npz", "absent.npz: No such file"),
        ("follow star --gait paper --speed 1", "one speed"),
        ("follow star --policy p.npz --trace p.npz", "already uses that file"),
        ("adapt --out b.npz --samples ./b.npz", "already uses that file"),
        ("train --out . --worlds 5", "is a folder"),
        ("train --out b.npz --worlds 3", "rank 6 needs more"),
        ("adapt --out p.npz --duration nan", "adapting takes 5 to"),
        (f"setup {BUNDLED}/quadruped/minitaur.urdf --out x", "16 moving joints"),
    ],
)
def test_bad_input_gets_one_message_and_status_two(arguments, message, tmp_path):
    done = omnidog(*arguments.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert message in done.stderr


def test_a_robot_that_cannot_keep_up_gives_status_one(tmp_path):
    crawling = ("--set", "trot_gait.max_speed=0.01", "--set", "path_follower.patience=0.5")
    done = omnidog("follow", "star", *crawling, "--json", cwd=tmp_path)
    assert (done.returncode, json.loads(done.stdout)["success"]) == (1, False)
    assert "failed to make progress" in done.stderr


def test_setup_writes_what_follow_needs(tmp_path, monkeypatch):
    # Most of its time goes on trying each speed in six worlds. One takes the same steps.
    monkeypatch.setattr(safe_speeds, "_SEEDS", safe_speeds._SEEDS[:1])
    monkeypatch.chdir(tmp_path)
    small = ["--generations", "1", "--worlds", "8", "--runs", "4", "--workers", "1"]
    words = ["setup", str(BUNDLED / "a1/a1.urdf"), "--out", "a1", *small]
    assert not build_app()(words, standalone_mode=False)
    assert "a1_description" in (tmp_path / "a1/report.html").read_text()
    followed = result("follow", "circle-spin", "--params", "a1/params.yaml", cwd=tmp_path)
    assert followed["distance_rmse"] < 0.02
    steps = result("plan", "hills:3", "--params", "a1/params.yaml", cwd=tmp_path)["steps"]
    assert "library" in {step["source"] for step in steps}


def test_help_imports_nothing_heavy():
    code = "import sys, dog_cli.main as m; m.build_app(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "rclpy"} & set(loaded)


@pytest.mark.parametrize(
    ("package", "arguments", "extra"),
    [
        ("cma", "tune --out a.yaml", "train"),
        ("mujoco", "follow star --engine mujoco", "train"),
        ("skimage", "reproduce", "train"),
        ("sklearn", "library eval --method svr", "train"),
        ("viser", "follow star --view", "view"),
        ("distributed", "train --out a.npz --cluster 127.0.0.1:1", "cluster"),
    ],
)
def test_a_missing_extra_is_named(package, arguments, extra, tmp_path):
    code = f"import sys; sys.modules[{package!r}] = None; from dog_cli.main import main; main()"
    command = [sys.executable, "-c", code, *arguments.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.endswith(f'pip install ".[{extra}]"\n')
    assert done.stderr.count("\n") == 1, "it must refuse before any work"
