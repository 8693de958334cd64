import numpy as np
import pytest

from gait_library.learned.demonstrations import held_out_seeds, record_runs, training_seeds
from robots import littledog


def test_no_terrain_is_both_taught_and_tested():
    assert held_out_seeds(10_000).stop <= training_seeds(1).start
    assert training_seeds(10_000).stop <= training_seeds(1, 1).start


def test_an_interrupted_job_resumes_on_a_cluster_with_the_same_result(tmp_path):
    from distributed import LocalCluster

    def interrupted(results, label, total):
        yield next(results)
        raise KeyboardInterrupt

    seeds, work = training_seeds(3), tmp_path / "work"
    with pytest.raises(KeyboardInterrupt):
        record_runs(littledog(), seeds, work, 1, progress=interrupted)
    (kept,) = work.iterdir()
    written = kept.stat().st_mtime_ns
    with LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        resumed = record_runs(littledog(), seeds, work, cluster=cluster.scheduler_address)
    assert kept.stat().st_mtime_ns == written
    for run, fresh in zip(resumed, record_runs(littledog(), seeds, tmp_path, 1), strict=True):
        assert np.array_equal(run.steps, fresh.steps)
