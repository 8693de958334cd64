"""Whether the trot, which knows nothing of the map, is safe where the robot is heading."""

import math

import numpy as np

from dog_model.allowance import GUARD_HORIZON
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import RobotState
from gait_library.node_settings import GuardSettings

_MARGIN = 0.035
"""Round the standing feet, for the trot's strides. This and the next are m at size 1."""
_SPACING = 0.012
_STEP_SAMPLES = 2
"""A step is a rise within this many `_SPACING`s."""


class LevelGround:
    def __init__(self, robot: Robot) -> None:
        feet, size = np.array(robot.stance)[:, :2], robot.size
        low, high = feet.min(axis=0) - _MARGIN * size, feet.max(axis=0) + _MARGIN * size
        counts = np.ceil((high - low) / (_SPACING * size)).astype(int)
        x, y = np.meshgrid(*map(np.linspace, low, high, counts))
        self._footprint = x + 1j * y
        self._plane = np.column_stack([x.ravel(), y.ravel(), np.ones(x.size)])
        self._fit = np.linalg.pinv(self._plane)
        self._times = np.array([0.0, 0.5, 1.0]) * GUARD_HORIZON * math.sqrt(size)

    def objection(self, terrain: HeightMap, state: RobotState, limits: GuardSettings) -> str:
        """Why the robot must not trot on; empty if it may. `state` is in the map frame."""
        x, y, yaw = state.pose
        bodies = complex(x, y) + complex(*state.velocity[:2]) * self._times
        points = bodies[:, None, None] + self._footprint * np.exp(1j * yaw)
        if ground := self._fault(terrain.height_at(points.real, points.imag), limits):
            return f"the ground here or just ahead is {ground}; send a goal_pose, to crawl"
        return ""

    def _fault(self, heights: np.ndarray, limits: GuardSettings) -> str:
        """`heights` are those of the footprint, at each of the times."""
        if np.isnan(heights).any():
            return "unknown or off the map"
        rows, apart = heights.reshape(len(heights), -1), _STEP_SAMPLES
        planes = rows @ self._fit.T
        steps = (
            heights[:, apart:] - heights[:, :-apart],
            heights[..., apart:] - heights[..., :-apart],
        )
        if max(np.abs(each).max() for each in steps) > limits.max_step:
            return "too rough to trot on"
        if np.hypot(planes[:, 0], planes[:, 1]).max() > math.tan(limits.max_slope):
            return "too steep to trot on"
        bumps = np.ptp(rows - planes @ self._plane.T, axis=1).max()
        return "too rough to trot on" if bumps > limits.max_rise else ""
