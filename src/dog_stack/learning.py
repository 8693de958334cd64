"""Adapts one simulated robot, without ROS and as fast as it goes."""

from contextlib import closing

from dog_model.errors import RobotError
from dog_model.plant import Watcher
from dog_model.robot import Robot
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.headless import carry_out
from dog_stack.runs.trace import Trace
from omni_gait.balance.adaptation import DURATION, Adaptation
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis


def adapt(
    kit: Kit,
    basis: Basis,
    engine: str = "pybullet",
    seed: int = 0,
    duration: float = DURATION,
    watcher: Watcher | None = None,
    actual: Robot | None = None,
) -> tuple[Adaptation, Trace]:
    """Walks the world of `seed` through its manoeuvres. Ask the adaptation for its `policy()`.

    `actual` is the robot that is simulated, if it differs from the one that the kit is told of.
    """
    controller = Controller.of(kit, basis.mean_policy)
    controller.adapt(duration, basis)
    with closing(Simulator(actual or kit.robot, engine, seed)) as plant:
        trace = carry_out(plant, controller, watcher)
    adaptation = controller.adaptation
    if trace.fallen or not (adaptation and adaptation.done):
        cause = "the robot fell" if trace.fallen else controller.failure
        raise RobotError(f"{cause} after {trace['t'][-1]:.1f} s of adapting")
    return adaptation, trace
