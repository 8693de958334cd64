"""Point clouds and grid maps as ROS messages."""

from array import array

import numpy as np
from grid_map_msgs.msg import GridMap
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Float32MultiArray, MultiArrayDimension

from dog_model.geometry.arrays import Array
from dog_model.height_map import HeightMap
from dog_model.io.maps.messages import COLUMN_MAJOR, ELEVATION
from dog_ros.messages import set_stamp, set_xyz


def cloud_message(points: Array, frame: str, time: float = 0.0) -> PointCloud2:
    """Of (n, 3) finite points."""
    cloud = PointCloud2(height=1, width=len(points), point_step=12, is_dense=True)
    cloud.header.frame_id, cloud.row_step = frame, 12 * len(points)
    set_stamp(cloud.header.stamp, time)
    cloud.fields = [
        PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
        for index, name in enumerate("xyz")
    ]
    cloud.data = array("B", points.astype("<f4").tobytes())
    return cloud


def grid_map_message(terrain: HeightMap, frame: str, time: float = 0.0, **more: Array) -> GridMap:
    """`terrain` has square cells. `more` are further layers, laid out as its heights are."""
    (rows, columns), cell = terrain.heights.shape, float(terrain.cell[0])
    message = GridMap(layers=[ELEVATION, *more], basic_layers=[ELEVATION])
    message.header.frame_id, info = frame, message.info
    set_stamp(message.header.stamp, time)
    info.resolution, info.length_x, info.length_y = cell, cell * columns, cell * rows
    set_xyz(info.pose.position, (float(terrain.x.mean()), float(terrain.y.mean()), 0.0))
    for values in (terrain.heights, *more.values()):
        layer = Float32MultiArray(data=array("f", values[::-1, ::-1].astype(np.float32).tobytes()))
        layer.layout.dim = [
            MultiArrayDimension(label=COLUMN_MAJOR[0], size=rows, stride=rows * columns),
            MultiArrayDimension(label=COLUMN_MAJOR[1], size=columns, stride=columns),
        ]
        message.data.append(layer)
    return message
