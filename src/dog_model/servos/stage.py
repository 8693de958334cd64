"""Turns what a gait wants of each joint into the angle that its servo takes."""

from collections.abc import Sequence

from dog_model.robot import Robot


def holding_command(robot: Robot, joints: Sequence[float]) -> list[float]:
    """The command, rad, that holds a robot on four feet at `joints`, against its weight."""
    compliance = 0.0 if robot.actuator.ideal else 1 / robot.actuator.stiffness
    return [q + compliance * t for q, t in zip(joints, robot.support_torques(joints), strict=True)]
