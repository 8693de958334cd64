"""Commands the servos so that the standing feet carry the body along its path."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dog_model.description.jacobian import leg_jacobian
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.servos.force_sharing import ForceSharing
from dog_model.servos.stage import Compensation, ServoStage
from dog_model.state import GRAVITY, rotate
from gait_library.settings import CrawlSettings


class Posture(NamedTuple):
    """The feet are (4, 3), in the body's frame, m."""

    planned: Array
    corrected: Array
    """With the feedback on them."""
    actual: Array
    """Where they are thought to be."""
    rpy: Array
    """The body's attitude in the map frame, rad."""


class Support(ForceSharing):
    def __init__(self, robot: Robot, settings: CrawlSettings, feet: Array) -> None:
        """At rest on four `feet`, in the body's frame."""
        super().__init__(robot)
        self._robot, self._softness = robot, 1.0
        self.restart(settings, feet)

    def restart(self, settings: CrawlSettings, feet: Array) -> None:
        """As when it was made, but it remembers how soft the servos have proved."""
        robot, inertia = self._robot, settings.inertia_share
        self.joints = robot.inverse(feet.tolist())[0]
        """The angles that the last command was for, rad."""
        self._servos, self._upright = ServoStage(robot, self.joints), settings.upright
        self._servos.configure(
            robot.actuator, Compensation(settings.damping_share, inertia, inertia)
        )
        self._servos.softness = self._softness

    def feel_sag(self, joints: Sequence[float], legs: Sequence[int]) -> None:
        """Once a beat, with the measured `joints`, rad, and the `legs` that carry the body."""
        measured, wanted = (
            np.array(self._robot.feet(each))[legs, 2] for each in (joints, self.joints)
        )
        self._servos.feel_sag(float(np.sum(measured - wanted)) / 2)
        self._softness = self._servos.softness

    def command(
        self, posture: Posture, acceleration: Array, loads: Sequence[float], elapsed: float
    ) -> list[float]:
        """Twelve commands, rad. `acceleration` is what is wanted of the body's pose in the map."""
        robot, torques, (roll, pitch, yaw) = self._robot, [0.0] * 12, posture.rpy
        planned, joints = (robot.inverse(feet.tolist())[0] for feet in posture[:2])
        if not robot.actuator.ideal:
            tilt = rpy_matrix(roll, pitch, 0.0)
            forces = self._forces(
                (posture.actual - self._center) @ tilt.T, yaw, acceleration, loads
            )
            jacobians = [
                leg_jacobian(g, joints[3 * i : 3 * i + 3]) for i, g in enumerate(robot.legs)
            ]
            torques = (-np.array(jacobians) @ (forces @ tilt)[..., None]).ravel().tolist()
        self.joints = joints
        # Feedback goes round the servo stage, which would differentiate its noise twice.
        commands = self._servos.step(planned, torques, elapsed)
        return [c + j - p for c, j, p in zip(commands, joints, planned, strict=True)]

    def _forces(
        self, arms: Array, yaw: float, acceleration: Array, loads: Sequence[float]
    ) -> Array:
        """In the level frame, on feet that lie at `arms` from the centre of mass."""
        x, y, z, *turning = acceleration.tolist()
        x, y = rotate(x, y, -yaw)
        force = (self._mass * x, self._mass * y, self._mass * max(GRAVITY + z, 1.0))
        moment = tuple(inertia * part for inertia, part in zip(self._inertia, turning, strict=True))
        height = self._robot.foot_radius - float(arms[:, 2] @ loads) / max(sum(loads), 1e-6)
        places = (arms + self._center).tolist()
        return np.array(self.share_out(force, moment, places, loads, height, self._upright))
