"""Whether the trot, which knows nothing of the map, is safe where the robot is heading."""

import math

import numpy as np

from dog_model.allowance import GUARD_HORIZON
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import RobotState

_MARGIN = 0.035
"""Round the standing feet, for the trot's strides. This and the next are m at size 1."""
_SPACING = 0.012


class LevelGround:
    def __init__(self, robot: Robot) -> None:
        feet, size = np.array(robot.stance)[:, :2], robot.size
        low, high = feet.min(axis=0) - _MARGIN * size, feet.max(axis=0) + _MARGIN * size
        counts = np.ceil((high - low) / (_SPACING * size)).astype(int)
        x, y = np.meshgrid(*map(np.linspace, low, high, counts))
        self._footprint = (x + 1j * y).ravel()
        self._times = np.array([[0.0], [0.5], [1.0]]) * GUARD_HORIZON * math.sqrt(size)

    def objection(self, terrain: HeightMap, state: RobotState, max_rise: float) -> str:
        """Why the robot must not trot on; empty if it may. `state` is in the map frame."""
        x, y, yaw = state.pose
        bodies = complex(x, y) + complex(*state.velocity[:2]) * self._times
        points = bodies + self._footprint * np.exp(1j * yaw)
        rise = np.ptp(terrain.height_at(points.real, points.imag), axis=1).max()
        if rise <= max_rise:
            return ""
        ground = "unknown or off the map" if math.isnan(rise) else "too rough to trot on"
        return f"the ground here or just ahead is {ground}; send a goal_pose, to crawl"
