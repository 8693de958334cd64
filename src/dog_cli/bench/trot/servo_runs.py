"""What `omnidog bench servos` runs in one world."""

from dataclasses import dataclass

from dog_model.errors import RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_model.robot import Robot
from dog_model.state import TICK
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.runs.metrics import Metrics
from dog_stack.setup.stress import sprint
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis

_WRONG_STIFFNESS, _UNTOLD_LATENCY = 1.6, 2 * TICK


@dataclass(frozen=True)
class ServoRun:
    circles: dict[str, Metrics]
    speed: float
    """The mean under a forward command, m/s; NaN after a fall."""
    adapting: float = 0.0
    """Robot time, s; infinite if `adapt` failed."""


def unadapted(
    kit: Kit,
    policy: Policy | None,
    speed: float,
    engine: str,
    seed: int,
    actual: Robot | None = None,
) -> ServoRun:
    """The three circles, and a run at `speed`, m/s."""
    circles = {
        name: follow(circle(0.5 * kit.robot.size), kit, policy, engine, seed, actual=actual).metrics
        for name, circle in CIRCLES.items()
    }
    return ServoRun(circles, sprint(kit, policy, speed, engine, seed, actual))


def adapted(
    kit: Kit, basis_file: str, speed: float, engine: str, seed: int, actual: Robot | None = None
) -> ServoRun:
    """The same after `adapt`. Where that fails, the robot keeps the policy that it had."""
    basis = choose_basis(kit, basis_file)
    try:
        adaptation, trace = adapt(kit, basis, engine, seed, actual=actual)
        policy, seconds = adaptation.policy(), trace["t"][-1]
    except RobotError:
        policy, seconds = basis.mean_policy, float("inf")
    run = unadapted(kit, policy, speed, engine, seed, actual)
    return ServoRun(run.circles, run.speed, float(seconds))


def misinformed(robot: Robot, speed: float, engine: str, seed: int) -> ServoRun:
    """Adapted, though told of too little latency, and of a wrong stiffness: high on even seeds."""
    stiffness = robot.actuator.stiffness * _WRONG_STIFFNESS ** (-1 if seed % 2 else 1)
    told = Kit.of(robot.with_actuator(None, {"stiffness": stiffness}))
    actual = robot.with_actuator(None, {"latency": robot.actuator.latency + _UNTOLD_LATENCY})
    return adapted(told, "", speed, engine, seed, actual)
