import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.state import BodyVelocity
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis
from omni_gait.policies.features import feature_matrix
from omni_gait.policies.policy import Policy
from omni_gait.policies.samples import Samples
from omni_gait.shipped import choose_basis, choose_policy
from robots import a1, littledog


def made_up(gait, noise=0.0005):
    """Manoeuvres, and 41 worlds' offsets that vary in two ways: exact, and as measured."""
    random, manoeuvres = (
        np.random.default_rng(0),
        np.array(Kit.of(littledog(), gait).manoeuvres(90)),
    )
    ways = np.stack([np.ones((90, 2)), manoeuvres[:, :2]])
    exact = np.tensordot(random.normal((0, 0.02), 0.005, (41, 2)), ways, 1)
    return manoeuvres, exact, exact + random.normal(0, noise, exact.shape)


@pytest.mark.parametrize("falls", [False, True])
@pytest.mark.parametrize("gait", ["default", "paper"])
def test_twelve_samples_find_an_unseen_world(gait, falls):
    manoeuvres, exact, measured = made_up(gait)
    if falls:
        measured[1::3, 5::7] = measured[2] = np.nan
    basis = Basis.reduce(gait, manoeuvres, measured[1:])
    policy = basis.fit(Samples(gait, manoeuvres[:12], measured[0, :12]))
    miss = np.sqrt(np.mean((basis.features @ policy.coefficients.T - exact[0]) ** 2))
    assert miss < 0.001
    assert miss / 3 < policy.uncertainty < 4 * miss


def test_the_fit_is_the_gaussian_posterior():
    manoeuvres, _, measured = made_up("default")
    basis, x = (
        Basis.reduce("default", manoeuvres, measured[1:]),
        feature_matrix("default", manoeuvres[:5]),
    )
    prior = basis.prior[0] @ basis.prior[0].T
    gain = prior @ x.T @ np.linalg.inv(x @ prior @ x.T + basis.noise**2 * np.eye(5))
    policy = basis.fit(Samples("default", manoeuvres[:5], measured[0, :5]))
    expected = basis.mean[0] + gain @ (measured[0, :5, 0] - x @ basis.mean[0])
    assert np.allclose(policy.coefficients[0], expected)


def test_information_is_the_fall_in_variance():
    manoeuvres, _, measured = made_up("default")
    basis = Basis.reduce("default", manoeuvres, measured)
    samples = Samples("default", manoeuvres[:3], measured[0, :3])
    before, after = (
        basis.fit(s).uncertainty ** 2 for s in (samples, samples.plus(manoeuvres[50], (0, 0)))
    )
    assert basis.information(samples)[50] == pytest.approx(before - after)


def test_files_round_trip_and_refuse_another_gait(tmp_path):
    robot, basis = littledog(), choose_basis(Kit.of(littledog()))
    samples = Samples("default").plus(BodyVelocity(0.1), (0.01, 0.0))
    for stored in (basis, samples, basis.fit(samples)):
        kind = type(stored)
        stored.save(file := tmp_path / f"{kind.__name__}.npz", robot)
        loaded = kind.load(file, robot, "default")
        assert all(np.array_equal(vars(loaded)[f], vars(stored)[f]) for f in vars(loaded))
        with pytest.raises(InputError, match="made for the default gait, not the paper gait"):
            kind.load(file, robot, "paper")


def test_a_policy_with_the_wrong_numbers_is_refused():
    for coefficients in (np.zeros((2, 3)), np.full((2, 20), np.nan)):
        with pytest.raises(InputError, match="2 x 20 finite"):
            Policy("default", coefficients)


def test_another_robot_gets_a_rule_of_thumb_and_a_guessed_basis_round_it():
    forward, sideways = choose_policy(Kit.of(a1())).offset(BodyVelocity(0.5))
    assert (forward, sideways) == pytest.approx((0.5 * Kit.of(a1()).gait_settings.offset_lead, 0))
    guess = choose_basis(Kit.of(a1())).mean_policy
    assert guess.offset(BodyVelocity(0.5)) == pytest.approx((forward, 0), abs=1e-6)
