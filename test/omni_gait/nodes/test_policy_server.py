import math
from dataclasses import replace

import pytest
from omnidog import msg
from omnidog.srv import FitPolicy, NamedFile, QueryPolicy
from std_srvs.srv import Trigger

from dog_ros.client import Client
from dog_ros.process import Process
from dog_sim_bridge.nodes.hardware_driver import HardwareDriver
from dog_sim_bridge.nodes.mock_robot import MockRobot
from dog_sim_bridge.nodes.sim_driver import SimDriver
from omni_gait.nodes.policy_server import PolicyServer
from omni_gait.policies.policy import Policy
from ros_robot import twist

SAMPLE = msg.BalanceSample(manoeuvre=[0.2, 0.0, 0.0], offset=[0.03, 0.01])


@pytest.fixture
def client(tmp_path):
    with Process() as process:
        process.add(PolicyServer, {"folder": str(tmp_path / "kept")})
        process.add(SimDriver, {"engine": "mujoco"})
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
    client.process.add(SimDriver, {"engine": "mujoco"}, "again")
    client.wait(lambda: restarted.allowance.latest, "the driver")
    assert list(restarted.policy.offset((0.2, 0.0, 0.0))) == before


def test_a_fit_belongs_to_the_robot_or_the_world_that_the_driver_names(tmp_path):
    with Process() as process:
        server = process.add(PolicyServer, {"folder": str(tmp_path)})
        client = Client(process)
        shipped = offset(client)

        def fit_under(world, *node_types):
            nodes = [process.add(node_type) for node_type in node_types]
            client.wait(lambda: getattr(server.allowance.latest, "world", 0) == world, world)
            assert offset(client) == shipped
            assert "not 0" in client.call(FitPolicy, "fit_policy").message
            client.publish("samples", SAMPLE)
            client.wait(lambda: client.call(FitPolicy, "fit_policy").success, "a fit")
            assert offset(client) != shipped
            for node in nodes:
                process.remove(node)

        refusal = client.call(FitPolicy, "fit_policy", samples=[SAMPLE]).message
        assert "is the driver running" in refusal
        fit_under("pybullet-0", SimDriver)
        fit_under("mock-0", MockRobot, HardwareDriver)
        fit_under("", HardwareDriver)
    owners = {file.name.partition("-default")[0] for file in tmp_path.iterdir()}
    assert owners == {"pybullet-0", "mock-0", "robot"}


@pytest.mark.parametrize(
    ("manoeuvre", "given", "twist", "cause"),
    [
        ([0.2, 0, 0], [5.0, 2.0], 0.0, "in metres"),
        ([200.0, 0, 0], [0.005, 0.002], 0.0, "m/s"),
        ([0.2, 0, 0], [0.005, 0.002], 1.5, "warp"),
        ([0.0, 0, 0], [0.049, 0.0], 0.0, "policy's offset"),
    ],
)
def test_an_implausible_fit_replaces_nothing(client, tmp_path, manoeuvre, given, twist, cause):
    assert client.call(FitPolicy, "fit_policy", samples=[SAMPLE]).success
    (file,), before = (tmp_path / "kept").iterdir(), offset(client)
    content, samples = file.read_bytes(), [msg.BalanceSample(manoeuvre=manoeuvre, offset=given)]
    assert cause in client.call(FitPolicy, "fit_policy", samples=9 * samples, twist=twist).message
    assert offset(client) == before and file.read_bytes() == content


def test_the_fit_before_the_last_is_kept_and_stands_in_for_a_bad_last(client, tmp_path):
    client.call(FitPolicy, "fit_policy", samples=[SAMPLE])
    (last,), first = (tmp_path / "kept").iterdir(), offset(client)
    client.call(FitPolicy, "fit_policy", samples=[msg.BalanceSample(manoeuvre=SAMPLE.manoeuvre)])
    assert offset(client) != first
    assert client.call(NamedFile, "load_policy", name=f"{last.stem}.previous").success
    assert offset(client) == first

    policy = Policy.load(last, client.node.robot, "default")
    replace(policy, coefficients=1000 * policy.coefficients).save(last, client.node.robot)
    assert "in metres" in client.call(NamedFile, "load_policy", name=last.name).message
    restarted = client.process.add(PolicyServer, {"folder": str(last.parent)}, "again")
    client.process.add(SimDriver, {"engine": "mujoco"}, "again")
    client.wait(lambda: restarted.allowance.latest, "the driver")
    assert list(restarted.policy.offset((0.2, 0.0, 0.0))) == first


def test_samples_and_policies_never_replace_each_other(client):
    client.publish("samples", SAMPLE)
    for first, second in [("policy", "samples"), ("samples", "policy")]:
        for _ in range(2):
            assert client.call(NamedFile, f"save_{first}", name=first).success
        assert "another name" in client.call(NamedFile, f"save_{second}", name=first).message
        assert client.call(NamedFile, f"load_{first}", name=first).success
