"""The plants that headless runs use."""

from collections.abc import Sequence

from dog_model.height_map import HeightMap
from dog_model.plant import TrueState
from dog_model.robot import Robot
from dog_model.state import Pose2D, RobotState, Vector3
from dog_sense.estimator import Estimator
from dog_sim_bridge.gate import Gate, GateSettings
from dog_sim_bridge.simulation.simulator import Simulator
from dog_sim_bridge.simulation.world import FRICTION


class GatedPlant:
    """A `SimulatedPlant` as under a driver: it gives estimates, and moves as its `gate` allows."""

    def __init__(self, robot: Robot, plant: Simulator) -> None:
        self.gate = Gate(robot, GateSettings.sized(robot.size), plant.command)
        self.estimator = Estimator(robot)
        self._plant = plant

    def read(self) -> RobotState:
        return self.estimator.step(self._plant.read(), self._plant.command)

    def write(self, joint_targets: Sequence[float]) -> None:
        self.gate.offer(joint_targets)
        state = self.read()
        self._plant.write(self.gate.step(state) or state.joints)

    def truth(self) -> TrueState:
        return self._plant.truth()

    def add_payload(self, mass: float, position: Vector3) -> None:
        self._plant.add_payload(mass, position)

    def close(self) -> None:
        self._plant.close()


def simulate(
    robot: Robot,
    engine: str = "pybullet",
    seed: int = 0,
    start: Pose2D = Pose2D(),
    terrain: HeightMap | None = None,
    friction: float = FRICTION,
) -> GatedPlant:
    """A simulated robot, standing at `start`, behind the safety gate."""
    plant = GatedPlant(robot, Simulator(robot, engine, seed, start, terrain, friction=friction))
    plant.estimator.start_at(start, terrain)
    plant.gate.rough_ground = terrain is not None
    return plant
