"""Conversions between plans and ROS messages."""

from array import array
from collections.abc import Sequence
from typing import Any, get_args

import numpy as np
from geometry_msgs.msg import Point, PoseStamped
from omnidog.msg import BodyPlan, Footstep

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.path import PlanarPath
from dog_model.state import LEGS, Pose2D, rotate
from dog_ros.frames import Frames
from dog_ros.messages import pose_from_message, take_path, xyz
from gait_library.plan import Plan, Source, Stance, Step


def steps_message(steps: Sequence[Step]) -> list[Footstep]:
    return [
        Footstep(foot=LEGS[foot], position=Point(x=x, y=y, z=z), source=source)
        for foot, x, y, z, source in steps
    ]


def steps_from_message(steps: Sequence[Footstep]) -> list[Step]:
    found = []
    for number, step in enumerate(steps, 1):
        if step.foot.lower() not in LEGS:
            raise InputError(
                f"step {number}: no foot is named {step.foot[:20]!r}; choose {', '.join(LEGS)}"
            )
        source: Source = step.source if step.source in get_args(Source) else "given"
        found.append(Step(LEGS.index(step.foot.lower()), *xyz(step.position), source))
    return found


def body_message(plan: Plan) -> BodyPlan:
    return BodyPlan(
        start_body=plan.start.body.tolist(),
        start_feet=plan.start.feet.ravel().tolist(),
        route=array("d", plan.route.tobytes()),
    )


def body_from_message(body: BodyPlan) -> tuple[Stance | None, Array | None]:
    """The start and the route; None for both if the message was left empty."""
    if not body.route:
        return None, None
    route = np.array(body.route)
    if len(route) % 3 or len(route) < 6 or not np.isfinite(route).all():
        raise InputError("body.route must hold a finite x, y and yaw for two poses or more")
    start = Stance(body.start_feet.reshape(4, 3).copy(), body.start_body.copy())
    return start, route.reshape(-1, 3)


def read_aim(request: Any) -> tuple[Pose2D | PlanarPath, str]:
    """A request's `path`, or else its `goal`; and the frame that it is given in."""
    if request.path.poses:
        return take_path(request.path)
    if request.goal == PoseStamped():
        raise InputError("the request has no goal; for the origin, name its frame")
    return pose_from_message(request.goal.pose), request.goal.header.frame_id


def place_pose(pose: Pose2D, given: str, frames: Frames, within: str) -> Pose2D:
    """From the frame `given` into the frame `within`, which an empty name means too."""
    origin = frames.locate(given or within, within)
    x, y = rotate(pose.x, pose.y, origin.yaw)
    return Pose2D(origin.x + x, origin.y + y, origin.yaw + pose.yaw)


def place_aim(
    aim: Pose2D | PlanarPath, given: str, frames: Frames, within: str
) -> Pose2D | PlanarPath:
    if isinstance(aim, PlanarPath):
        return aim.placed(frames.locate(given or within, within))
    return place_pose(aim, given, frames, within)
