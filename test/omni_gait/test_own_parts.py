"""What docs/extending.md doesn't show: a user's part that is wrong."""

import math
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from dog_model.errors import InputError
from dog_model.state import BodyVelocity
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from omni_gait.kit import Kit
from omni_gait.own_gait import kit_with
from robots import littledog

FORWARD = BodyVelocity(0.1)


def constant(x, y):
    return SimpleNamespace(offset=lambda velocity: (x, y))


def statue(joints):
    return lambda robot: SimpleNamespace(standing=True, phase=0.0, step=lambda *_: joints)


def run(controller, ticks=40):
    with closing(Simulator(littledog(), "mujoco")) as plant:
        for _ in range(ticks):
            plant.write(command := controller.step(plant.read()))
            assert len(command) == 12 and np.isfinite(command).all()
    return controller


@pytest.mark.parametrize("gait", ["default", "paper"])
def test_a_policy_needs_only_an_offset(gait):
    controller = Controller.of(Kit.of(littledog(), gait), constant(0.004, -0.002), frozen=True)
    controller.drive(FORWARD)
    assert run(controller).gait.status.offset == pytest.approx((0.004, -0.002))


def test_it_is_saved_only_as_its_nearest_policy(tmp_path):
    own = SimpleNamespace(offset=lambda velocity: (0.02 * velocity.x**2, 0.001))
    controller = Controller(policy=own)
    with pytest.raises(InputError, match="nearest_policy"):
        controller.policy.save(tmp_path / "own.npz", littledog())
    nearest = controller.kit.nearest_policy(own)
    assert nearest.offset(FORWARD) == pytest.approx(own.offset(FORWARD), abs=1e-7)


def test_a_missing_member_is_named_at_once():
    with pytest.raises(InputError, match="needs a method offset"):
        Controller(policy=lambda velocity: (0, 0))
    with pytest.raises(InputError, match="yours has no phase"):
        Controller.of(kit_with(lambda _: SimpleNamespace(standing=True), littledog()), None)


@pytest.mark.parametrize(
    ("make", "policy"),
    [(statue([math.nan] * 12), None), (statue([0.0] * 3), None), (None, constant(math.nan, 0))],
)
def test_a_bad_answer_never_reaches_the_robot(make, policy):
    kit = kit_with(make, littledog()) if make else Kit.of(littledog())
    controller = Controller.of(kit, policy)
    controller.drive(FORWARD)
    with pytest.raises(InputError, match=r"your .* finite"):
        run(controller)


def test_a_gait_of_ones_own_is_not_adapted():
    controller = Controller.of(kit_with(statue(littledog().standing_joints), littledog()), None)
    controller.adapt()
    assert "needs a built-in gait" in run(controller, 3).failure
