"""Notices joint readings that the robot can't have: in degrees, say, or with a wrong zero."""

from collections.abc import Sequence

from dog_model.robot import Robot

_LIMIT_SLACK = 0.1
"""rad."""


def impossible_angles(robot: Robot, joints: Sequence[float]) -> str:
    """What is wrong with them, and what to do; empty if nothing is."""
    outside = [
        f"{name} at {angle:.2f}"
        for name, angle, (low, high) in zip(
            robot.joint_names, joints, robot.joint_limits, strict=True
        )
        if angle < low - _LIMIT_SLACK or angle > high + _LIMIT_SLACK
    ]
    advice = "give radians, and check hardware_driver.joints.signs and offsets"
    return f"joints are past their limits: {', '.join(outside)}; {advice}" if outside else ""
