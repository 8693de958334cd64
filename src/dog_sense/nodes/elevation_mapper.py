"""Maps the ground from any point cloud, and publishes it as a grid map."""

import math
from functools import partial
from typing import Any

from geometry_msgs.msg import TransformStamped
from grid_map_msgs.msg import GridMap
from omnidog import msg
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from dog_model.errors import InputError
from dog_model.io.maps.messages import points_from_message
from dog_model.state import rotate
from dog_ros.background import Background
from dog_ros.frames import Frames
from dog_ros.map_messages import grid_map_message
from dog_ros.messages import seconds, set_rpy, set_stamp, set_xyz, state_from_message
from dog_ros.node import DogNode
from dog_ros.process import run_node
from dog_ros.qos import LATCHED, RELIABLE, SENSOR
from dog_sense.mapping.mapper import Mapper, warm_up
from dog_sense.mapping.settings import MapperSettings

_TRANSFORM_PERIOD = 0.045
"""s."""
_NO_CLOUD = "nothing arrives on points; is the camera's driver running?"


class ElevationMapper(DogNode):
    """Clouds that arrive while it is busy are skipped, all but the last."""

    def __init__(self, **options: Any) -> None:
        super().__init__("elevation_mapper", **options)
        self._settings = self.declare_settings(MapperSettings)
        self.mapper = Mapper(self.robot, self._settings, self.camera)
        warm_up(self.robot)
        self._frames, self._background = Frames(self), Background(self)
        self._frame = self.frame("elevation_map")
        self._newest_cloud: bytes | None = None
        self._busy = False
        self._time = self._heard = math.nan
        """Those of the newest state, and of the state when a cloud was last taken in, s."""
        self._mapped = self._placed = -math.inf
        """When the map and its transform last went out, s."""
        self._last_error, self._fault = _NO_CLOUD, ""
        self._edge = TransformStamped(child_frame_id=self._frame)
        self._edge.header.frame_id = self.odom_frame
        self._to_map = self.create_publisher(GridMap, "elevation_map", LATCHED)
        self._to_fault = self.create_publisher(String, "mapper_fault", LATCHED)
        self._to_frames = self.create_publisher(TFMessage, "/tf", RELIABLE)
        self._to_fault.publish(String())
        self.create_subscription(msg.RobotState, "robot_state", self._on_state, SENSOR)
        self.create_subscription(PointCloud2, "points", self._on_cloud, SENSOR, raw=True)

    def _on_state(self, message: msg.RobotState) -> None:
        self._time = self.mapper.step(state_from_message(message)).time
        if math.isnan(self._heard):
            self._heard = self._time
        if abs(self._time - self._placed) > _TRANSFORM_PERIOD:
            self._placed = self._time
            self._publish_transform()
        if abs(self._time - self._heard) > self._settings.timeout:
            self._report(self._last_error)

    def _on_cloud(self, data: bytes) -> None:
        self._newest_cloud = data
        if not self._busy and not math.isnan(self._time):
            self._busy = True
            self.executor.create_task(self._work())

    async def _work(self) -> None:
        while data := self._newest_cloud:
            self._newest_cloud = None
            try:
                await self._take_in(data)
            except InputError as error:
                self._last_error = f"points: {error}"
                continue
            self._heard, self._last_error = self._time, _NO_CLOUD
            if abs(self._time - self._mapped) > 1 / self._settings.rate:
                self._mapped = self._time
                self._to_map.publish(await self._background.run(partial(self._map, self._time)))
            self._report("")
        self._busy = False

    async def _take_in(self, data: bytes) -> None:
        cloud = await self._background.run(partial(deserialize_message, data, PointCloud2))
        if not (frame := cloud.header.frame_id.lstrip("/")):
            raise InputError("the cloud names no frame")
        fixed = self._frames.anchor(frame) == frame
        see = self.mapper.see_in_odom if fixed else self.mapper.see
        pose = self._frames.pose(frame, self.odom_frame if fixed else self.base_frame)
        time = seconds(cloud.header.stamp) or self._time
        if not await self._background.run(lambda: see(points_from_message(cloud), time, pose)):
            lead = time - self._time
            raise InputError(f"the stamp is {lead:+.3g} s off the robot's; check the clocks")

    def _map(self, time: float) -> GridMap:
        height_map, variances = self.mapper.elevation_map()
        return grid_map_message(height_map, self._frame, time, variance=variances)

    def _publish_transform(self) -> None:
        """The map's frame hangs under odom, so that a localiser is free to publish map above it."""
        (x, y, yaw), height = self.mapper.correction
        set_stamp(self._edge.header.stamp, self._time)
        set_xyz(self._edge.transform.translation, (*rotate(-x, -y, -yaw), -height))
        set_rpy(self._edge.transform.rotation, (0.0, 0.0, -yaw))
        self._to_frames.publish(TFMessage(transforms=[self._edge]))

    def _report(self, fault: str) -> None:
        if fault != self._fault:
            self._fault = fault
            self._to_fault.publish(String(data=fault))
            if fault:
                self.get_logger().error(fault, throttle_duration_sec=2.0)


def main() -> None:
    run_node(ElevationMapper)
