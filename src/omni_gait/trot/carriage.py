"""How the body is carried over its feet: its height, its pose, and the plane that they stand in."""

import math

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import rpy_matrix
from dog_model.robot import Robot
from dog_model.state import UPRIGHT, BodyPose, Vector3, clamp
from omni_gait.trot.ground import GroundPlane
from omni_gait.trot.parameters.settings import TrotSettings

WARP_SIGNS = (-1, 1, 1, -1)

_CROUCHING_TIME = 0.35
"""From the standing height to the trot's, s at size 1."""
_RISE_SPEED = 0.6
"""Leg lengths a second, at size 1."""
_LOWEST, _HIGHEST, _MOST_TILT, _MOST_YAW = -0.25, 0.1, 0.3, 0.4
"""Of a body pose: leg lengths, and rad."""
_WALKING_POSE = 0.5
"""The share of that range which is left while it trots."""
_POSE_SPEED = 0.5
"""Leg lengths, and radians, a second."""
_USABLE_REACH = 0.93
"""The share of its reach at which a leg can still push."""
_SQUATTING, _RECOVERY, _DEEPEST_SQUAT = 8.0, 1.0, 0.15
"""1/s at size 1, twice; and leg lengths."""


class Carriage:
    """Its level frame is the body's, less the pose. Positions are the feet's centres, m."""

    def __init__(self, robot: Robot, ground: GroundPlane) -> None:
        self.pose = UPRIGHT
        self.crouch = 0.0
        """How far it has gone from its standing posture to the trot's, from 0 to 1."""
        self.rise = 0.0
        """The same in m, upward."""
        self._ground, self._length, self._pace = ground, robot.leg_length, math.sqrt(robot.size)
        self._hips, self._reach_squared = robot.hips, (_USABLE_REACH * robot.reach) ** 2
        self._standing_z = robot.stance[0][2]
        self._plane = (self._standing_z, 0.0, 0.0)
        """The feet's z at x = y = 0, and its rise along x and y."""
        self._turn: Array | None = None
        self._squat = self._lack = 0.0
        """By how much the body is lowered for the legs' reach, and that reach is lacking, m."""

    def advance(
        self, pose: BodyPose, stepping: bool, at_rest: bool, settings: TrotSettings, elapsed: float
    ) -> None:
        """Eases toward the trot's height, and toward `pose` as far as the legs allow."""
        ground, length, pace = self._ground, self._length, self._pace
        change = (-elapsed if at_rest else elapsed) / (_CROUCHING_TIME * pace)
        self.crouch = crouch = max(0.0, min(1.0, self.crouch + change))
        rise = crouch * (settings.rise + ground.roughness * settings.rough_rise - self._squat)
        self.rise += clamp(rise - self.rise, _RISE_SPEED * length * elapsed / pace)
        if stepping:
            change = (_SQUATTING * self._lack - _RECOVERY * self._squat) * elapsed / pace
            self._squat, self._lack = min(self._squat + change, _DEEPEST_SQUAT * length), 0.0
        roll, pitch = ground.lean(settings.level_slope)
        if roll or pitch or not self.pose == pose == UPRIGHT:
            goal = pose._replace(yaw=0.0) if stepping else pose
            goal = feasible_pose(goal, length, _WALKING_POSE if stepping else 1.0)
            goal = goal._replace(roll=goal.roll + roll, pitch=goal.pitch + pitch)
            self.pose = eased_pose(self.pose, goal, length, elapsed)
            self._turn = rpy_matrix(*self.pose[1:]) if any(self.pose[1:]) else None
        self._plane = (
            self._standing_z - self.rise - self.pose.height,
            ground.slope_x - crouch * ground.pitch_trim,
            ground.slope_y + crouch * ground.roll_trim,
        )

    def plane_height(self, x: float, y: float) -> float:
        z, slope_x, slope_y = self._plane
        return z + slope_x * x + slope_y * y

    def within_reach(self, leg: int, x: float, y: float, z: float) -> float:
        """The foot's z, raised to where its leg can push. The body sinks while that takes doing."""
        (hip_x, hip_y, hip_z), pose = self._hips[leg], self.pose
        drop_squared = self._reach_squared - (x - hip_x) ** 2 - (y - hip_y) ** 2
        drop = math.sqrt(drop_squared) if drop_squared > 0.0 else 0.0
        lack = hip_z + pose.roll * hip_y - pose.pitch * hip_x - drop - z
        if lack <= 0.0:
            return z
        self._lack = max(self._lack, lack)
        return z + self.crouch * lack

    def to_body(self, feet: list[Vector3]) -> list[Vector3]:
        return feet if self._turn is None else np.dot(feet, self._turn).tolist()

    def to_level(self, foot: Vector3) -> Vector3:
        if self._turn is None:
            return foot
        x, y, z = self._turn.dot(foot).tolist()
        return x, y, z


def feasible_pose(pose: BodyPose, leg_length: float, room: float) -> BodyPose:
    """Scaled as a whole into `room` of its limits, which leaves the legs within their reach."""
    height, roll, pitch, yaw = pose
    use = height / (leg_length * (_HIGHEST if height > 0 else _LOWEST))
    use = (use + math.hypot(roll / _MOST_TILT, pitch / _MOST_TILT, yaw / _MOST_YAW)) / room
    if not math.isfinite(use):
        return BodyPose()
    return pose if use <= 1 else BodyPose(*(part / use for part in pose))


def eased_pose(pose: BodyPose, goal: BodyPose, leg_length: float, elapsed: float) -> BodyPose:
    """`pose`, moved straight toward `goal` for `elapsed` seconds."""
    gaps = [to - now for to, now in zip(goal, pose, strict=True)]
    share = _POSE_SPEED * elapsed / (math.hypot(gaps[0] / leg_length, *gaps[1:]) + 1e-12)
    if share >= 1:
        return goal
    return BodyPose(*(now + share * gap for now, gap in zip(pose, gaps, strict=True)))
