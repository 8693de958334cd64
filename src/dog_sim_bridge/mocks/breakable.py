"""A robot in MuJoCo whose servos can fail, and which can be picked up."""

import math
from collections.abc import Sequence
from typing import Any

from dog_model.geometry.rotations import rpy_quaternion
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import TICK, RobotState
from dog_sim_bridge.simulation.simulator import Simulator

_GRIP = 400.0
"""The stiffness of the hands that lift it, N/m for each kg."""
_LIFTING_TIME = 0.2
"""A time constant, s."""
_GRASPING_TIME = 0.15
"""s. An instant grip would stop the body harder than any hands can."""
_LOWERING_TIME = 1.2
"""s."""
_SEIZED = 1e4
"""N m."""


class BreakableSimulator(Simulator):
    def __init__(
        self,
        robot: Robot,
        seed: int,
        terrain: HeightMap | None = None,
        joints: Sequence[float] | None = None,
    ) -> None:
        self._grasp = 0.0
        """How far the hands have closed, from 0 to 1."""
        self._until_let_go = math.inf
        super().__init__(robot, "mujoco", seed, terrain=terrain, joints=joints)
        engine: Any = self._engine
        self._robot, self._model, self._data = robot, engine._model, engine._data
        self._gains = self._model.actuator_gainprm.copy(), self._model.actuator_biasprm.copy()
        model = self._model
        self._frictions = (
            model.dof_frictionloss.copy(),
            model.dof_solimp.copy(),
            model.dof_solref.copy(),
        )

    @property
    def newest(self) -> RobotState:
        """As `read`, without the sensors' lag."""
        return self._newest

    @property
    def being_put_down(self) -> bool:
        return self._until_let_go < math.inf

    def set_gains(self, shares: Sequence[float], dampings: Sequence[float]) -> None:
        """Each servo's share of its stiffness, and its added damping, N m s/rad."""
        gains, biases = self._model.actuator_gainprm, self._model.actuator_biasprm
        gains[:, 0] = self._gains[0][:, 0] * shares
        biases[:, 1], biases[:, 2] = -gains[:, 0], self._gains[1][:, 2] * shares - dampings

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

    def unjam(self) -> None:
        model = self._model
        model.dof_frictionloss[:], model.dof_solimp[:], model.dof_solref[:] = self._frictions

    def lift(self, roll: float = 0.0) -> None:
        """By a leg's length, with a spring on the body. The hands may also roll it over, rad."""
        model = self._model
        model.qpos_spring[:7] = self._data.qpos[:7]
        model.qpos_spring[2] += self._robot.leg_length
        if roll:
            *axis, scalar = rpy_quaternion(roll, 0.0, self.truth().rpy[2])
            model.qpos_spring[3:7] = scalar, *axis
        self._grasp = TICK / _GRASPING_TIME

    def put_down(self) -> None:
        """The hands turn it upright, lower it onto its belly, and let go."""
        *axis, scalar = rpy_quaternion(0.0, 0.0, self.truth().rpy[2])
        self._model.qpos_spring[2:7] = -self._robot.body_box[0][2], scalar, *axis
        self._until_let_go = _LOWERING_TIME

    def write(self, joint_targets: Sequence[float]) -> None:
        if self._grasp:
            grip, model = _GRIP * self._robot.mass * self._grasp**2, self._model
            model.jnt_stiffness[0], model.dof_damping[:6] = grip, grip * _LIFTING_TIME
            self._grasp = min(1.0, self._grasp + TICK / _GRASPING_TIME)
        self._until_let_go -= TICK
        if self._until_let_go <= 0:
            self._grasp, self._until_let_go = 0.0, math.inf
            self._model.jnt_stiffness[0] = self._model.dof_damping[:6] = 0.0
        super().write(joint_targets)
