"""Files that earlier releases wrote, in `stored/`, open whole."""

from pathlib import Path

import pytest

from dog_model.robot import load_robot
from gait_library.library import open_library
from omni_gait.policies.basis import Basis
from omni_gait.policies.policy import Policy
from omni_gait.policies.samples import Samples
from robots import BUNDLED, a1, littledog

STORED = Path(__file__).parent / "stored" / "0.1.0"
VELOCITY = (0.2, 0.1, 0.3)


def test_a_policy_its_samples_and_a_basis():
    policy, samples, basis = (
        kind.load(STORED / f"{kind.__name__.lower()}.npz", littledog(), "default")
        for kind in (Policy, Samples, Basis)
    )
    assert policy.offset(VELOCITY) == pytest.approx((0.00305531, 0.00399510), abs=1e-8)
    assert basis.mean_policy.offset(VELOCITY) == pytest.approx((0.00973103, 0.00045873), abs=1e-8)
    assert (len(samples), policy.warp) == (6, 0)


def test_a_library_and_its_journal():
    library = open_library(littledog(), STORED / "library.npz", STORED / "journal")
    assert [len(scene.situations) for scene in library.scenes()] == [35, 10]


def test_robots_keep_their_fingerprints():
    robots = (littledog(), a1(), load_robot(BUNDLED / "mini_cheetah/mini_cheetah.urdf"))
    assert [robot.fingerprint for robot in robots] == [
        "8678662273eb",
        "fdbff721c99b",
        "2ea2364e8e6a",
    ]


def test_a_policy_with_a_warp_and_no_servos():
    policy = Policy.load(STORED.with_name("0.2.0") / "policy.npz", littledog(), "default")
    assert policy.offset(VELOCITY) == pytest.approx((0.02071290, 0.00316239), abs=1e-8)
    assert (policy.warp, policy.servo) == (pytest.approx(5.4264947e-05), None)
