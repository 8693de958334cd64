"""The plants that headless runs use."""

from dog_model.height_map import HeightMap
from dog_model.plant import SimulatedPlant
from dog_model.robot import Robot
from dog_model.state import Pose2D
from dog_sim_bridge.simulator import Simulator


def simulate(
    robot: Robot,
    engine: str = "pybullet",
    seed: int = 0,
    start: Pose2D = Pose2D(),
    terrain: HeightMap | None = None,
) -> SimulatedPlant:
    """A simulated robot, standing at `start`, behind the safety gate."""
    return Simulator(robot, engine, seed, start, terrain)
