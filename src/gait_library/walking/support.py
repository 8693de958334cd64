"""Commands soft servos so that they hold the crawl's angles against the robot's weight."""

from collections.abc import Sequence

import numpy as np

from dog_model.arrays import Array
from dog_model.description.jacobian import leg_jacobian
from dog_model.errors import RobotError
from dog_model.robot import Robot
from dog_model.rotations import rpy_matrix
from dog_model.servos.stage import ServoStage
from dog_model.state import TICK

_HANDOVER = 0.03
"""The time constant with which a foot takes up its load, or sheds it, s."""
_LEAST_STIFFNESS = 3.0
"""Over weight times leg length. On softer servos, the body sways out of its triangle of feet."""


def check_stiffness(robot: Robot) -> None:
    """Raises `RobotError` for servos on which the crawl would fall."""
    actuator, least = robot.actuator, _LEAST_STIFFNESS * robot.weight * robot.leg_length
    if actuator.stiffness < least and not actuator.ideal:
        raise RobotError(
            f"{robot.name} can trot on {actuator.name} servos of {actuator.stiffness:.3g} N m/rad,"
            f" but the crawl needs {least:.3g}; in a simulator, `--actuator littledog` is ideal"
        )


class Support:
    def __init__(self, robot: Robot, joints: Sequence[float]) -> None:
        """At rest on four feet at `joints`, rad."""
        self._robot, self._servos = robot, ServoStage(robot, joints)
        self._center = robot.center_of_mass(robot.standing_joints)
        self._loads: Array | None = None
        """The vertical force on each foot, N."""

    def command(self, joints: list[float], rpy: Sequence[float], lifted: int | None) -> list[float]:
        """For `joints`, rad, with the body at `rpy` and that leg in the air."""
        robot = self._robot
        if robot.actuator.ideal:
            return joints
        turn = rpy_matrix(*rpy)
        arms = (np.array(robot.feet(joints)) - self._center) @ turn.T
        balance = np.array([np.ones(4), arms[:, 0], arms[:, 1]])
        if lifted is not None:
            balance[:, lifted] = 0.0
        shares = np.maximum(np.linalg.pinv(balance)[:, 0], 0.0)
        loads = robot.weight * shares / shares.sum()
        if self._loads is not None:
            loads += (self._loads - loads) * _HANDOVER / (_HANDOVER + TICK)
        self._loads = loads
        torques = [
            -loads[i] * np.array(leg_jacobian(leg, joints[3 * i : 3 * i + 3])) @ turn[2]
            for i, leg in enumerate(robot.legs)
        ]
        return self._servos.step(joints, np.concatenate(torques).tolist())
