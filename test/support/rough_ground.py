"""A small map on which no two axes, ends or sides look alike, and a robot's nodes on it."""

from contextlib import contextmanager

import numpy as np

from dog_model.height_map import HeightMap
from dog_model.height_map_files import write_height_map
from dog_model.robot import load_robot
from dog_model.state import Pose2D
from dog_ros.client import Client
from dog_ros.process import Process
from dog_stack.nodes.stack import bring_up
from gait_library.planner import warm_up

START, GOAL = Pose2D(1.3, -0.7, 0.0), Pose2D(1.9, -0.65, 0.2)


def lopsided_height(x, y):
    """A floor at 10 cm that rises to the left, with a ramp of 3 cm along x."""
    return 0.1 + 0.03 * (np.asarray(y) + 1) + 0.03 * np.clip((np.asarray(x) - 1.5) / 0.2, 0, 1)


def lopsided_map(wall=0.0):
    """x from 1 to 2.4 and y from -1 to -0.3. One corner is unknown. `wall` is a thickness."""
    x, y = np.meshgrid(np.linspace(1.0, 2.4, 281), np.linspace(-1.0, -0.3, 176))
    heights = lopsided_height(x, y) + 0.4 * (np.abs(x - 1.66) < wall / 2)
    heights[(x > 2.15) & (y < -0.75)] = np.nan
    return HeightMap(heights, (1.0, -1.0), (0.005, 0.004))


@contextmanager
def robot_on_terrain(folder, file=None, values=None, **sim):
    """A client and the nodes, with the robot idle at `START`."""
    if file is None:
        write_height_map(file := folder / "map.npz", lopsided_map())
    warm_up(load_robot())  # Compiling may take longer than a client waits.
    start = dict(zip(("start_x", "start_y", "start_yaw"), START, strict=True))
    sim = {"terrain": str(file), "engine": "mujoco", "real_time_factor": 4.0, **start, **sim}
    with Process() as process:
        nodes = bring_up(process, "sim", {"sim_driver": sim, **(values or {})})
        client = Client(process)
        client.wait_for_mode("idle")
        yield client, nodes
