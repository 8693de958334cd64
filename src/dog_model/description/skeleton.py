"""Finds a quadruped in a URDF's tree: one rigid body, and four chains of three rigid segments."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dog_model.description.rigid import Link, Shape, lump
from dog_model.description.urdf import Joint, Urdf
from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import axis_matrix
from dog_model.state import ZERO


@dataclass(frozen=True, eq=False)
class Limb:
    """Hip, thigh and shin, each with all that is fixed to it."""

    joints: tuple[Joint, ...]
    """Each origin is in the frame of the segment before."""
    segments: tuple[Link, ...]
    foot: Array
    """The centre of the foot in the shin's frame, m."""
    foot_radius: float
    """m."""

    def frames(self, angles: Sequence[float] = ZERO) -> list[Array]:
        """Each segment's 4 x 4 pose in the body's frame."""
        frames = [np.eye(4)]
        for joint, angle in zip(self.joints, angles, strict=True):
            frames.append(frame := frames[-1] @ joint.origin)
            frame[:3, :3] = frame[:3, :3] @ axis_matrix(np.asarray(joint.axis), angle)
        return frames[1:]

    def points(self, angles: Sequence[float] = ZERO) -> Array:
        """(4, 3): the three joints and the foot, in the body's frame, m."""
        frames = self.frames(angles)
        foot = frames[-1][:3, :3] @ self.foot + frames[-1][:3, 3]
        return np.array([*(frame[:3, 3] for frame in frames), foot])

    @property
    def axes(self) -> Array:
        """(3, 3): the joints' axes in the body's frame, at the zero pose."""
        pairs = zip(self.frames(), self.joints, strict=True)
        return np.array([frame[:3, :3] @ np.asarray(joint.axis) for frame, joint in pairs])

    @property
    def pitch_first(self) -> bool:
        """Whether the hip's pitch comes before its roll, whose axis then crosses the knee's."""
        _, second, knee = self.axes
        return bool(abs(second @ knee) < 0.7)


def find_skeleton(urdf: Urdf) -> tuple[Link, list[Limb]]:
    """The body, in the root link's frame, and the limbs in the file's order."""
    root = _root(urdf)
    moving = sum(joint.axis is not None for joint in urdf.joints)
    if moving != 12:
        raise InputError(f"it has {moving} moving joints; omnidog needs 12, three in each leg")
    body, hips, _ = _rigid_group(urdf, root)
    if len(hips) != 4:
        raise InputError(f"{len(hips)} moving joints hang from the body; omnidog needs 4 legs")
    limbs = [_limb(urdf, hip) for hip in hips]
    for segment in (body, *(segment for limb in limbs for segment in limb.segments)):
        if segment.mass <= 0:
            raise InputError(f"link {segment.name} has no mass; give it an <inertial>")
    return body, limbs


def _root(urdf: Urdf) -> str:
    for joint in urdf.joints:
        for name in (joint.parent, joint.child):
            if name not in urdf.links:
                raise InputError(f"joint {joint.name} names the link {name!r}, which is missing")
    parents = Counter(joint.child for joint in urdf.joints)
    roots = [name for name in urdf.links if name not in parents]
    if looped := [name for name, count in parents.items() if count > 1]:
        raise InputError(f"link {looped[0]} has two parents, which makes a closed chain")
    if len(roots) != 1:
        raise InputError(f"the links form {len(roots)} trees, not one ({', '.join(roots[:5])})")
    return roots[0]


def _rigid_group(urdf: Urdf, top: str) -> tuple[Link, list[Joint], list[Array]]:
    """`top` and all fixed to it; the moving joints that leave it; and its links' origins."""
    children = defaultdict(list)
    for joint in urdf.joints:
        children[joint.parent].append(joint)
    parts, leaving = [(urdf.links[top], np.eye(4))], []
    for link, pose in parts:
        for joint in children[link.name]:
            if joint.axis is None:
                parts.append((urdf.links[joint.child], pose @ joint.origin))
            else:
                leaving.append(replace(joint, parent=top, origin=pose @ joint.origin))
    whole = lump(top, parts)
    origins = [pose[:3, 3] for _, pose in parts]
    # A shape of no size collides with nothing, but may mark the foot.
    marks = [shape for shape in whole.shapes if not shape.mesh and min(shape.size) == 0]
    origins += [shape.pose[:3, 3] for shape in marks]
    solids = tuple(shape for shape in whole.shapes if shape not in marks)
    return replace(whole, shapes=_with_capsules(solids)), leaving, origins


def _with_capsules(shapes: tuple[Shape, ...]) -> tuple[Shape, ...]:
    """A cylinder with a matching sphere at both ends becomes one capsule, which is cheaper."""
    result = list(shapes)
    for cylinder in (shape for shape in shapes if shape.kind == "cylinder"):
        radius, length = cylinder.size
        caps = [
            shape
            for end in (-length / 2, length / 2)
            for shape in result
            if (shape.kind, shape.size) == ("sphere", (radius,))
            and np.allclose(shape.pose[:, 3], cylinder.pose @ (0, 0, end, 1), atol=1e-5)
        ]
        if len(caps) == 2:
            result = [shape for shape in result if shape not in (cylinder, *caps)]
            result.append(replace(cylinder, kind="capsule"))
    return tuple(result)


def _limb(urdf: Urdf, hip: Joint) -> Limb:
    joints, segments = [hip], []
    for needed in (1, 1, 0):
        segment, leaving, origins = _rigid_group(urdf, joints[-1].child)
        if len(leaving) != needed:
            raise InputError(f"the leg at joint {hip.name} is not one chain of three joints")
        segments.append(segment)
        joints += leaving
    shin = segments[-1]
    foot, radius, ball = _foot(shin, origins)
    segments[-1] = replace(shin, shapes=tuple(s for s in shin.shapes if s is not ball))
    return Limb(tuple(joints), tuple(segments), foot, radius)


def _foot(shin: Link, origins: list[Array]) -> tuple[Array, float, Shape | None]:
    """The sphere at the shin's far end, or else a new one round its tip."""
    tip = max(origins, key=lambda origin: math.hypot(*origin))
    balls = [shape for shape in shin.shapes if shape.kind == "sphere"]
    if balls:
        ball = max(balls, key=lambda shape: math.hypot(*shape.pose[:3, 3]))
        if math.hypot(*ball.pose[:3, 3]) > max(2 * ball.size[0], 0.8 * math.hypot(*tip)):
            return ball.pose[:3, 3], ball.size[0], ball
    points = np.vstack([tip, *(shape.points for shape in shin.shapes)])
    reach = np.linalg.norm(points, axis=1)
    if reach.max() == 0:
        raise InputError(f"link {shin.name} has no foot; fix a link or a collision to its tip")
    end = points[reach > 0.9 * reach.max()]
    center = (end.min(axis=0) + end.max(axis=0)) / 2
    radius = max(1.1 * np.linalg.norm(end - center, axis=1).max(), 0.05 * reach.max())
    return center, float(radius), None


def in_leg_order(limbs: list[Limb]) -> list[Limb]:
    """fl, fr, bl, br."""
    hips = np.array([limb.points()[1, :2] for limb in limbs])
    corners = [2 * (x < 0) + (y < 0) for x, y in (hips - hips.mean(axis=0)).round(4).tolist()]
    if sorted(corners) != [0, 1, 2, 3]:
        raise InputError("its hips are not at four corners of its body")
    return [limbs[corners.index(corner)] for corner in range(4)]
