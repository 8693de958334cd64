import subprocess
import sys
import time

import numpy as np
import pytest

from dog_model.errors import RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_model.robot import load_robot
from dog_sim_bridge.estimation import ContactSwitch
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.setup.training import TrainingPlan, train
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis
from omni_gait.shipped import choose_basis
from robots import littledog

PLAN = TrainingPlan(worlds=8, manoeuvres=6, rank=2)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    return train(Kit.of(littledog()), PLAN, tmp_path_factory.mktemp("train") / "basis.npz", 1)


def test_a_killed_training_resumes_with_other_workers_to_the_same_result(reference, tmp_path):
    out, folder = tmp_path / "basis.npz", tmp_path / "basis.npz.work"
    command = [sys.executable, "-m", "dog_cli", "train", "--out", str(out)]
    command += ["--worlds", "8", "--manoeuvres", "6", "--rank", "2"]
    with subprocess.Popen([*command, "--workers", "1"]) as process:
        while len(list(folder.glob("*.npz"))) < 2 and process.poll() is None:
            time.sleep(0.005)
        process.kill()
    kept = {file: file.stat().st_mtime_ns for file in folder.glob("*.npz")}
    assert 2 <= len(kept) < 8

    def untouched(results, label, total):
        for result in results:
            assert kept == {file: file.stat().st_mtime_ns for file in kept}
            yield result

    train(Kit.of(littledog()), PLAN, out, workers=2, progress=untouched)
    assert np.array_equal(Basis.load(out, littledog(), "default").vectors, reference.vectors)
    assert not folder.exists()


def test_a_cluster_that_loses_a_worker_gives_the_same_result(reference, tmp_path):
    from distributed import LocalCluster

    def lose_a_worker(results, label, total):
        for done, result in enumerate(results):
            if done == 1:
                cluster.workers[0].process.process.kill()
            yield result

    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster:
        kit, address = Kit.of(littledog()), cluster.scheduler_address
        basis = train(kit, PLAN, tmp_path / "basis.npz", cluster=address, progress=lose_a_worker)
    assert np.array_equal(basis.offsets, reference.offsets)


def test_a_minute_within_the_square_improves_the_balance():
    kit, seed = Kit.of(littledog()), 1002
    basis = choose_basis(kit)
    adaptation, trace = adapt(kit, basis, "pybullet", seed)
    assert 55 < adaptation.elapsed <= 60
    assert np.abs(trace["x", "y"]).max() < 0.75 - 0.16
    shipped, adapted = basis.mean_policy, adaptation.policy()
    assert adapted.uncertainty < shipped.uncertainty / 2
    before, after = (
        follow(CIRCLES["circle-tangent"](), kit, policy, "pybullet", seed, frozen=True).metrics
        for policy in (shipped, adapted)
    )
    assert after.foot_hit_rmse < 0.7 * before.foot_hit_rmse


def test_the_paper_adapts_with_twelve_manoeuvres_at_rank_two():
    kit = Kit.of(littledog(), "paper")
    basis = choose_basis(kit)
    adaptation, trace = adapt(kit, basis, "mujoco", 1002)
    assert (len(adaptation.samples), basis.vectors.shape) == (12, (2, 49, 2))
    assert np.abs(trace["x", "y"]).max() < 0.75 - 0.16
    assert adaptation.policy().uncertainty < 0.003
    assert 45 < trace["t"][-1] <= 60


def test_the_papers_adaptation_stops_before_it_reverses():
    """In this world, turning back from the floor's edge in mid-stride throws the bus dog over."""
    kit = Kit.of(load_robot(actuator="sts3215"), "paper")
    _, trace = adapt(kit, choose_basis(kit), "pybullet", 2002, duration=10)
    assert np.abs(trace["roll", "pitch"]).max() < 0.6


@pytest.mark.parametrize("duration", [8, 25])
def test_the_papers_adaptation_keeps_to_its_duration(duration):
    kit = Kit.of(littledog(), "paper")
    _, trace = adapt(kit, choose_basis(kit), "mujoco", 1002, duration)
    assert 0.8 * duration < trace["t"][-1] <= duration


def test_a_stuck_foot_sensor_gives_no_policy(monkeypatch):
    working = ContactSwitch.update
    monkeypatch.setattr(ContactSwitch, "update", lambda *args: [True, *working(*args)[1:]])
    kit = Kit.of(littledog())
    adaptation, _ = adapt(kit, choose_basis(kit), "mujoco", 1002, duration=20)
    with pytest.raises(RobotError, match="check the foot contacts"):
        adaptation.policy()
