import math

import pytest
from omnidog import msg
from omnidog.srv import FitPolicy, NamedFile, QueryPolicy
from std_srvs.srv import Trigger

from dog_ros.client import Client
from dog_ros.process import Process
from omni_gait.nodes.policy_server import PolicyServer
from ros_robot import twist

SAMPLE = msg.BalanceSample(manoeuvre=[0.2, 0.0, 0.0], offset=[0.03, 0.01])


@pytest.fixture
def client(tmp_path):
    with Process() as process:
        process.add(PolicyServer, {"folder": str(tmp_path / "kept")})
        yield Client(process)


def offset(client):
    return client.call(QueryPolicy, "query_policy", velocity=twist(0.2)).offset.tolist()


def test_a_fit_changes_the_policy_and_a_saved_one_comes_back(client):
    before = offset(client)
    assert client.call(NamedFile, "save_policy", name="before").success
    assert client.call(FitPolicy, "fit_policy", samples=[SAMPLE]).success
    assert math.dist(offset(client), SAMPLE.offset) < math.dist(before, SAMPLE.offset) / 2
    assert client.call(NamedFile, "load_policy", name="before.npz").success
    assert offset(client) == before


def test_samples_are_gathered_saved_cleared_and_loaded(client):
    client.publish("samples", msg.BalanceSample(offset=[math.nan, 0.0]))
    client.publish("samples", SAMPLE)
    client.pause(0.1)
    assert "1 samples" in client.call(NamedFile, "save_samples", name="run").message
    client.call(Trigger, "clear_samples")
    assert "not 0" in client.call(FitPolicy, "fit_policy").message
    assert client.call(NamedFile, "load_samples", name="run").success
    assert client.call(FitPolicy, "fit_policy").samples == 1
    assert "not a policy" in client.call(NamedFile, "load_policy", name="run").message


def test_services_stay_inside_the_folder(client, tmp_path):
    for name in ("../out", str(tmp_path / "out"), "a/b", "..", ".hidden", "", "a" * 500):
        for service in ("save_policy", "load_policy", "save_samples", "load_samples"):
            assert "not a plain file name" in client.call(NamedFile, service, name=name).message
    assert list(tmp_path.iterdir()) == []


def test_a_missing_or_truncated_file_leaves_the_policy_alone(client, tmp_path):
    before = offset(client)
    client.call(FitPolicy, "fit_policy", samples=[SAMPLE])
    (file,), fitted = (tmp_path / "kept").iterdir(), offset(client)
    file.write_bytes(file.read_bytes()[:100])
    assert "truncated" in client.call(NamedFile, "load_policy", name=file.name).message
    assert "No such file" in client.call(NamedFile, "load_policy", name="nothing").message
    assert offset(client) == fitted
    restarted = client.process.add(PolicyServer, {"folder": str(file.parent)}, "again")
    assert list(restarted.policy.offset((0.2, 0.0, 0.0))) == before
