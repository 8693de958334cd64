"""Puts a sensor's points in the map frame, each with its variance, and leaves out the robot."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dog_model.description.kinematics import leg_points
from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.robot import Robot
from dog_sense.mapping.settings import MapperSettings

MAX_POINTS = 2_200_000
"""A little more than a depth image of 1920 x 1080."""
_POINTS_USED = 20_000
"""A denser cloud is thinned to this: the cells could not tell the difference."""
_LEAST_NOISE = 0.0005
"""m at size 1."""
_NEAREST = 0.02
"""Drivers put pixels without a depth at the origin; m at size 1."""
_AIM_NOISE = 0.004
"""Of a ray's direction, from the body's attitude and the sensor's mount, rad."""
_USUAL_SLOPE = 0.3
"""Turns an error across the ground into one of height."""


class Cloud(NamedTuple):
    """In the map frame."""

    points: Array
    """(n, 3), m."""
    variances: Array
    """Of the ground's height as each point gives it, m²."""
    range_noises: Array
    """The standard deviation along each ray, m."""
    eye: Array
    """Where the rays start."""


def checked_points(points: ArrayLike) -> Array:
    """(n, 3), thinned if there are very many. They need not be finite."""
    try:
        given = np.asarray(points)
        if given.size > 3 * MAX_POINTS:
            raise InputError(f"the cloud has {given.size // 3} points; the limit is {MAX_POINTS}")
        if given.size and (given.ndim < 2 or given.shape[-1] != 3):
            raise InputError(f"a cloud needs the shape (n, 3), not {given.shape}")
        given = given.reshape(-1, 3)
        if len(given) > _POINTS_USED:  # A stride that divides the image's width would give stripes.
            given = given[np.random.default_rng(0).integers(len(given), size=_POINTS_USED)]
        return np.asarray(given, float)
    except (TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"a cloud needs three numbers for each point: {error}") from None


class CloudFilter:
    def __init__(self, robot: Robot, settings: MapperSettings) -> None:
        self._robot, self._settings = robot, settings
        self._radii = settings.leg_margin + np.ravel(_limb_radii(robot))
        self._body_box = np.array(robot.body_box) + settings.leg_margin * np.array([[-1], [1]])

    def ground_in(self, points: Array, eye: Array, body: Array, joints: Sequence[float]) -> Cloud:
        """`points` and `eye` are in the body's frame, whose 4 x 4 pose on the map is `body`."""
        settings, size = self._settings, self._robot.size
        rays = points - eye
        ranges = np.sqrt(np.einsum("ij,ij->i", rays, rays))
        kept = (ranges > _NEAREST * size) & (ranges <= settings.max_range)
        kept &= points @ body[2, :3] < settings.headroom
        _drop_robot(points, _bones(self._robot, joints), self._radii, self._body_box, kept)
        rays, ranges = rays[kept] @ body[:3, :3].T, ranges[kept]
        noises = _LEAST_NOISE * size + settings.range_noise * (ranges / settings.max_range) ** 2
        steepness = (rays[:, 2] / ranges) ** 2
        variances = noises**2 * (steepness + _USUAL_SLOPE**2 * (1 - steepness))
        eye = body[:3, :3] @ eye + body[:3, 3]
        return Cloud(eye + rays, variances + (_AIM_NOISE * ranges) ** 2, noises, eye)


def _bones(robot: Robot, joints: Sequence[float]) -> Array:
    """(8, 2, 3): the ends of each thigh and shin."""
    angles = np.reshape(joints, (4, 3)).tolist()
    points = np.array([leg_points(leg, a) for leg, a in zip(robot.legs, angles, strict=True)])
    return np.stack([points[:, :2], points[:, 1:]], axis=2).reshape(8, 2, 3)


def _limb_radii(robot: Robot) -> list[float]:
    """Of the capsules round `_bones` that hold their collision shapes."""
    frames, radii = robot.link_frames(robot.standing_joints), []
    for index, bone in enumerate(_bones(robot, robot.standing_joints)):
        link = 3 * (index // 2) + 2 + index % 2
        turn, place = frames[link][:3, :3], frames[link][:3, 3]
        corners = [turn @ p + place for shape in robot.links[link].shapes for p in shape.points]
        radii.append(max([robot.foot_radius, *(_distance(bone, *corner) for corner in corners)]))
    return radii


@kernel
def _distance(bone: Array, x: float, y: float, z: float) -> float:
    dx, dy, dz = bone[1, 0] - bone[0, 0], bone[1, 1] - bone[0, 1], bone[1, 2] - bone[0, 2]
    x, y, z = x - bone[0, 0], y - bone[0, 1], z - bone[0, 2]
    share = min(max((x * dx + y * dy + z * dz) / (dx * dx + dy * dy + dz * dz), 0.0), 1.0)
    return math.sqrt((x - share * dx) ** 2 + (y - share * dy) ** 2 + (z - share * dz) ** 2)


@kernel
def _drop_robot(points: Array, bones: Array, radii: Array, box: Array, kept: np.ndarray) -> None:
    for i in range(len(points)):
        x, y, z = points[i, 0], points[i, 1], points[i, 2]
        if box[0, 0] < x < box[1, 0] and box[0, 1] < y < box[1, 1] and box[0, 2] < z < box[1, 2]:
            kept[i] = False
        for bone in range(len(bones)):
            if kept[i] and x - radii[bone] < max(bones[bone, 0, 0], bones[bone, 1, 0]):
                kept[i] = _distance(bones[bone], x, y, z) > radii[bone]
