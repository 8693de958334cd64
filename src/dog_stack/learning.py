"""Adapts one simulated robot, without ROS and as fast as it goes."""

from contextlib import closing

from dog_model.errors import RobotError
from dog_model.plant import Watcher
from dog_stack.metrics import GAIT_COLUMNS, gait_columns
from dog_stack.plants import simulate
from dog_stack.trace import Trace
from omni_gait.balance.adaptation import DURATION, Adaptation
from omni_gait.kit import Kit
from omni_gait.policies.basis import Basis
from omni_gait.walker import Walker


def adapt(
    kit: Kit,
    basis: Basis,
    engine: str = "pybullet",
    seed: int = 0,
    duration: float = DURATION,
    watcher: Watcher | None = None,
) -> tuple[Adaptation, Trace]:
    """Walks the world of `seed` through its manoeuvres. Ask the adaptation for its `policy()`."""
    trace = Trace(GAIT_COLUMNS)
    with closing(simulate(kit.robot, engine, seed)) as plant:
        walker = Walker(plant, kit, basis.mean_policy)
        adaptation = Adaptation(kit, basis, walker.learner, walker.state, duration)
        while not adaptation.done:
            trace.append(plant.truth(), *gait_columns(walker.gait.status))
            if watcher:
                watcher(plant.truth())
            if trace.fallen:
                raise RobotError(f"the robot fell after {adaptation.elapsed:.1f} s of adapting")
            walker.tick(adaptation.step(walker.state, walker.gait.status))
    return adaptation, trace
