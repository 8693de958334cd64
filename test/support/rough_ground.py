"""A small map on which no two axes, ends or sides look alike, and a robot's nodes on it."""

from contextlib import contextmanager

import numpy as np
from grid_map_msgs.msg import GridMap
from std_msgs.msg import Float32MultiArray, MultiArrayDimension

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


def foreign_grid_map(heights, middle, counts, cell, start=(0, 0), row_major=False):
    """`heights(x, y)` as the grid_map library stores it, filled in a cell at a time."""
    matrix = np.empty(counts)
    for index in np.ndindex(counts):
        unwrapped = np.subtract(index, start) % counts
        matrix[index] = heights(*(middle + cell * (np.array(counts) / 2 - 0.5 - unwrapped)))
    sizes = [("row_index", counts[0]), ("column_index", counts[1])][:: 1 if row_major else -1]
    message = GridMap(layers=["color", "elevation"], outer_start_index=start[0])
    message.header.frame_id, message.inner_start_index, info = "map", start[1], message.info
    info.resolution, info.length_x, info.length_y = cell, cell * counts[0], cell * counts[1]
    info.pose.position.x, info.pose.position.y = middle
    for values in (-matrix, matrix):
        layer = Float32MultiArray(data=values.ravel("C" if row_major else "F").tolist())
        layer.layout.dim = [
            MultiArrayDimension(label=label, size=size, stride=stride)
            for (label, size), stride in zip(sizes, (matrix.size, sizes[1][1]), strict=True)
        ]
        message.data.append(layer)
    return message


@contextmanager
def robot_on_terrain(folder, file=None, values=None, **sim):
    """A client and the nodes, with the robot idle at `START`."""
    if file is None:
        write_height_map(file := folder / "map.npz", lopsided_map())
    warm_up(load_robot())  # Compiling may take longer than a client waits.
    start = dict(zip(("start_x", "start_y", "start_yaw"), START, strict=True))
    sim = {"terrain": str(file), "engine": "mujoco", "real_time_factor": 4.0, **start, **sim}
    values = {"sim_driver": sim, **(values or {})}
    # As on a physical robot. A planned trot may stray or topple where a test stops or delays it.
    values["crawl_gait"] = {"trot": False, **values.get("crawl_gait", {})}
    with Process() as process:
        nodes = bring_up(process, "sim", values)
        client = Client(process)
        client.wait_for_mode("idle")
        yield client, nodes
