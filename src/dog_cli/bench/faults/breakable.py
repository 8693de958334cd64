"""A robot in MuJoCo whose servos can fail, and which can be picked up."""

from collections.abc import Sequence
from typing import Any

from dog_model.robot import Robot
from dog_model.state import TICK
from dog_sim_bridge.simulation.simulator import Simulator

_GRIP = 400.0
"""The stiffness of the hands that lift it, N/m for each kg."""
_LIFTING_TIME = 0.2
"""A time constant, s."""
_SEIZED = 1e4
"""N m."""


class BreakableSimulator(Simulator):
    def __init__(self, robot: Robot, seed: int) -> None:
        super().__init__(robot, "mujoco", seed)
        engine: Any = self._engine
        self._robot, self._model, self._data = robot, engine._model, engine._data
        self._gains = self._model.actuator_gainprm.copy(), self._model.actuator_biasprm.copy()

    def cut_power(self, joints: Sequence[int]) -> None:
        """A real servo's gears still drag."""
        self._model.actuator_gainprm[list(joints)] = self._model.actuator_biasprm[list(joints)] = 0

    def restore_power(self) -> None:
        self._model.actuator_gainprm[:], self._model.actuator_biasprm[:] = self._gains

    def jam(self, joint: int) -> None:
        model = self._model
        motor = model.joint(f"joint{joint}").dofadr[0]
        model.dof_frictionloss[motor] = _SEIZED
        model.dof_solimp[motor, :2], model.dof_solref[motor, 0] = 0.9999, TICK / 2

    def lift(self) -> None:
        """By a leg's length, with a spring on the body."""
        model, grip = self._model, _GRIP * self._robot.mass
        model.qpos_spring[:7] = self._data.qpos[:7]
        model.qpos_spring[2] += self._robot.leg_length
        model.jnt_stiffness[0], model.dof_damping[:6] = grip, grip * _LIFTING_TIME
