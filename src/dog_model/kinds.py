"""The named choices that settings, commands and nodes all offer."""

from typing import Literal

EngineName = Literal["pybullet", "mujoco"]
GaitName = Literal["default", "paper"]
SensorsName = Literal["mocap", "onboard", "encoders", "imu", "none"]
PlannerName = Literal["library", "search"]
MapSource = Literal["file", "camera", "topic"]

DEFAULT_PLANNER: PlannerName = "library"
DEFAULT_METHOD = "default"
"""The library's own ranker and memory, as against the methods of the report."""
