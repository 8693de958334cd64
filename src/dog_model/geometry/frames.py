"""The robot's state in another level frame than odom."""

from dataclasses import replace

from dog_model.state import Pose2D, RobotState, rotate


def seen_from(odom: Pose2D, state: RobotState, height: float = 0.0) -> RobotState:
    """The state in a frame in which odom lies at `odom`, and at `height`, m."""
    if not (any(odom) or height):
        return state
    x, y = rotate(state.position[0], state.position[1], odom.yaw)
    return replace(
        state,
        position=(odom.x + x, odom.y + y, height + state.position[2]),
        rpy=(state.rpy[0], state.rpy[1], state.rpy[2] + odom.yaw),
        velocity=(*rotate(state.velocity[0], state.velocity[1], odom.yaw), state.velocity[2]),
    )
