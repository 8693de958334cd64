"""The named choices that settings, commands and nodes all offer."""

from typing import Literal

EngineName = Literal["pybullet", "mujoco"]
GaitName = Literal["default", "paper"]
PlannerName = Literal["library", "search"]
