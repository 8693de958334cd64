"""Publishes what a simulated depth camera sees."""

from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import PointCloud2
from tf2_msgs.msg import TFMessage

from dog_model.geometry.rotations import matrix_rpy
from dog_model.height_map import HeightMap
from dog_model.plant import TrueState
from dog_ros.background import Background
from dog_ros.map_messages import cloud_message
from dog_ros.messages import set_rpy, set_xyz
from dog_ros.node import DogNode
from dog_ros.qos import LATCHED, RELIABLE
from dog_sim_bridge.simulation.camera import DepthCamera

CAMERA_FRAME = "camera_optical"


class CameraPublisher:
    """A `Watcher`. It renders off the loop, and drops a frame that finds it still busy."""

    def __init__(
        self, node: DogNode, seed: int, terrain: HeightMap | None, start: TrueState
    ) -> None:
        self._node, self._background = node, Background(node)
        self._camera = DepthCamera(node.robot, seed, terrain, node.camera)
        self._camera.render(start)  # Its kernels load now, and not while the robot walks.
        self._publisher = node.create_publisher(PointCloud2, "points", RELIABLE)
        self._busy = False
        edge, mount = TransformStamped(child_frame_id=node.frame(CAMERA_FRAME)), node.camera.mount
        edge.header.frame_id = node.base_frame
        set_xyz(edge.transform.translation, mount[:3, 3].tolist())
        set_rpy(edge.transform.rotation, matrix_rpy(mount[:3, :3]))
        node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(
            TFMessage(transforms=[edge])
        )

    def __call__(self, truth: TrueState) -> None:
        shown = self._camera.exposure(truth)
        if shown and not self._busy and self._publisher.get_subscription_count():
            self._busy = True
            self._node.executor.create_task(self._publish(shown))

    async def _publish(self, truth: TrueState) -> None:
        points, time = await self._background.run(lambda: self._camera.render(truth))
        self._publisher.publish(cloud_message(points, self._node.frame(CAMERA_FRAME), time))
        self._busy = False
