"""A depth camera: where it sits on the body, and what it gives."""

import math
from typing import ClassVar, NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import pose_matrix, rpy_matrix
from dog_model.settings import Settings, setting

_OPTICAL_AXES = rpy_matrix(-math.pi / 2, 0.0, -math.pi / 2)
"""An optical frame has z along the view, x to the right and y down."""


class CameraSettings(Settings):
    """The place is in the body's frame. With all angles zero, the camera looks along x."""

    section: ClassVar[str] = "/**.camera"

    x: float = setting(0.15, "m", "Ahead of the body's origin.", -5.0, 5.0, scaled=True)
    y: float = setting(0.0, "m", "To its left.", -5.0, 5.0)
    z: float = setting(0.06, "m", "Above it.", -5.0, 5.0, scaled=True)
    roll: float = setting(0.0, "rad", "About the line of sight.", -math.pi, math.pi)
    pitch: float = setting(math.radians(40), "rad", "Downward.", -math.pi / 2, math.pi / 2)
    yaw: float = setting(0.0, "rad", "To the left.", -math.pi, math.pi)

    @property
    def mount(self) -> Array:
        """The 4 x 4 pose of the optical frame in the body's."""
        pose = pose_matrix((self.x, self.y, self.z), (self.roll, self.pitch, self.yaw))
        pose[:3, :3] = pose[:3, :3] @ _OPTICAL_AXES
        return np.asarray(pose)


class DepthFrame(NamedTuple):
    points: Array
    """(n, 3), m, in the camera's optical frame."""
    time: float
    """When it was taken, s, on the clock of `RobotState.time`."""
