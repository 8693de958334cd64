"""States for stages that are tested without physics."""

from dog_model.state import TICK, Pose2D, RobotState, rotate


def state_at(time, pose=Pose2D(), velocity=(0.0, 0.0, 0.0)):
    return RobotState(
        time,
        (pose.x, pose.y, 0.15),
        (0.0, 0.0, pose.yaw),
        velocity,
        (0.0, 0.0, 0.0),
        (0.0, 0.0, 9.81),
        [0.0] * 12,
        [True] * 4,
        [7.0] * 4,
    )


def moved(pose, velocity):
    """Where a robot that does exactly as told is, a tick later."""
    x, y = rotate(velocity.x * TICK, velocity.y * TICK, pose.yaw + velocity.yaw * TICK / 2)
    return Pose2D(pose.x + x, pose.y + y, pose.yaw + velocity.yaw * TICK)
