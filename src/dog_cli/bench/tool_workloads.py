"""Small and large inputs for the features that meet other tools: files, bags, running robots."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from dog_cli.bench.workloads import Feature, Inputs, Job, follow_job
from dog_model.drawing.terrain_mesh import triangulate
from dog_model.geometry.rotations import rpy_quaternion
from dog_model.height_map import HeightMap
from dog_model.height_map_files import read_height_map
from dog_model.path_files import load_path
from dog_model.state import TICK

_PLAN = ("--start", 0.3, 0.5, 0, "--goal", 0.7, 0.5, 0)


def staircase_file(given: Inputs) -> Path:
    steps = np.arange(given.pick(30, 600) + 1)
    cells = 0.05 * np.column_stack([(steps + 1) // 2, steps // 2])
    np.savetxt(file := given.folder / "grid.csv", cells, "%.2f", ",", header="x,y", comments="")
    return file


def _ground_file(suffix: str, given: Inputs) -> Path:
    """Gentle hills, sampled every centimetre."""
    file, count = given.folder / f"ground{suffix}", given.pick(100, 1000)
    x, y = np.meshgrid(*[0.01 * np.arange(count)] * 2)
    ground = HeightMap(0.01 * np.sin(5 * x) * np.cos(5 * y), (0.0, 0.0), (0.01, 0.01))
    if suffix == ".pcd":
        from pypcd4.pypcd4 import PointCloud

        points = np.column_stack([x.ravel(), y.ravel(), ground.heights.ravel()])
        PointCloud.from_xyz_points(points).save(file)
    elif suffix == ".stl":
        import trimesh

        trimesh.Trimesh(*triangulate(ground), process=False).export(file)
    else:
        import rasterio

        place = rasterio.Affine(0.01, 0, 0, 0, 0.01, 0)
        with rasterio.open(file, "w", "GTiff", count, count, 1, None, place, "float64") as image:
            image.write(ground.heights, 1)
    return file


def _bag(given: Inputs) -> Path:
    """The odometry of a robot that walks the laps of `path_file` at 0.1 m/s."""
    from rosbags.typesys import Stores, get_typestore

    from dog_model.geometry.arrays import rows_at
    from dog_model.io.rosbag.reader import ODOMETRY
    from dog_model.io.rosbag.writer import BagWriter, Topic

    types, path = get_typestore(Stores.LATEST), load_path(given.path_file)
    definition = types.generate_msgdef(ODOMETRY, ros_version=2)[0]
    topic = Topic("/odom", ODOMETRY, definition, types.hash_rihs01(ODOMETRY), latched=False)
    zeros = bytes([0, 1, 0, 0, *[0] * 8, *[1, 0, 0, 0, 0, 0, 0, 0] * 2, *[0] * 680])
    message: Any = types.deserialize_cdr(zeros, ODOMETRY)
    bag, pose = BagWriter(given.folder / "bag"), message.pose.pose
    walked = rows_at(np.arange(0, path.length, 0.1 * TICK), path.distances, path.poses)
    for tick, (pose.position.x, pose.position.y, yaw) in enumerate(walked.tolist(), 1):
        turn, stamp, nanoseconds = pose.orientation, message.header.stamp, round(tick * TICK * 1e9)
        turn.x, turn.y, turn.z, turn.w = rpy_quaternion(0.0, 0.0, yaw)
        stamp.sec, stamp.nanosec = divmod(nanoseconds, 10**9)
        bag.write(topic, nanoseconds, bytes(types.serialize_cdr(message, ODOMETRY)))
    bag.close()
    return given.folder / "bag"


def _report_bag(given: Inputs) -> Job:
    from dog_cli.reports.recording import read_runs, run_result

    bag, path = _bag(given), load_path(given.path_file)
    return lambda: run_result(read_runs(bag, path, None).runs()[0])


def _ground_feature(suffix: str) -> Feature:
    return Feature(
        ("10 000 points", "1 000 000 points"),
        lambda given: partial(read_height_map, _ground_file(suffix, given)),
        lambda given: ["plan", _ground_file(suffix, given), *_PLAN],
    )


TOOL_FEATURES = {
    "grid plan": Feature(
        ("30 cells", "600 cells"),
        lambda given: follow_job(staircase_file(given), given),
        lambda given: ["follow", staircase_file(given)],
    ),
    "point cloud": _ground_feature(".pcd"),
    "mesh": _ground_feature(".stl"),
    "tiff": _ground_feature(".tif"),
    "bag report": Feature(
        ("31 s", "310 s"), _report_bag, lambda g: ["report", _bag(g), "--path", g.path_file]
    ),
    "record": Feature(("1 lap", "10 laps")),
    "joystick": Feature(("100 messages", "1000 messages")),
    "keyboard": Feature(("10 keys", "100 keys")),
    "page": Feature(("1 board", "10 boards")),
    "go": Feature(("0.5 m", "10 m"), None, lambda g: ["go", g.pick(5, 100) / 10, 0, 0], True),
    "follow running": Feature(
        ("1 lap", "10 laps"), None, lambda g: ["follow", g.path_file, "--running"], True
    ),
    "status": Feature(("one robot",), None, lambda _: ["status"], True),
    "stop": Feature(("one robot",), None, lambda _: ["stop"], True),
}
