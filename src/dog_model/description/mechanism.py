"""A quadruped's body and legs: all that follows from its geometry and masses."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from dog_model.description.jacobian import leg_jacobian
from dog_model.description.kinematics import Leg, leg_fk, leg_ik, plane_to_body
from dog_model.description.leg_geometry import vector3
from dog_model.description.rigid import Link, lump
from dog_model.description.skeleton import Limb
from dog_model.description.urdf import Joint, Urdf
from dog_model.geometry.arrays import Array
from dog_model.state import GRAVITY, Vector3

_UNIT_LEG = 0.1771
"""The leg length, m, for which scaled settings state their defaults."""
_STANDING_EXTENSION = 0.7905
"""Hip height over leg length when standing."""


@dataclass(frozen=True, eq=False)
class Mechanism:
    """Positions are in the body's frame, that of the URDF's root link. Legs follow `LEGS`."""

    urdf: Urdf
    body: Link
    """The root link and all that is fixed to it."""
    limbs: tuple[Limb, ...]
    legs: tuple[Leg, ...]

    @property
    def name(self) -> str:
        return self.urdf.name

    @cached_property
    def joints(self) -> tuple[Joint, ...]:
        return tuple(joint for limb in self.limbs for joint in limb.joints)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """The body, then the segment after each joint."""
        return (self.body, *(segment for limb in self.limbs for segment in limb.segments))

    @cached_property
    def credible_links(self) -> tuple[Link, ...]:
        """Hobby models often hold placeholder inertias, such as 100 kg m². A ball's stands in."""
        spans = (1.5 * self.hip_to_hip, *[self.leg_length / 2] * 12)
        return tuple(
            link
            if np.trace(link.inertia) <= 6 * link.mass * span**2
            else replace(link, inertia=0.05 * link.mass * span**2 * np.eye(3))
            for link, span in zip(self.links, spans, strict=True)
        )

    @cached_property
    def joint_names(self) -> tuple[str, ...]:
        return tuple(joint.name for joint in self.joints)

    @cached_property
    def joint_limits(self) -> tuple[tuple[float, float], ...]:
        """Each joint's lower and upper limit, rad; an endless joint gets one turn."""
        hanging = [-s * z for leg in self.legs for s, z in zip(leg.signs, leg.zeros, strict=True)]
        return tuple(
            (j.lower, j.upper) if math.isfinite(j.lower) else (middle - math.pi, middle + math.pi)
            for j, middle in zip(self.joints, hanging, strict=True)
        )

    @cached_property
    def mass(self) -> float:
        """kg."""
        return self.body.mass + sum(segment.mass for segment in self.links[1:])

    @property
    def weight(self) -> float:
        """N."""
        return self.mass * GRAVITY

    @cached_property
    def leg_length(self) -> float:
        """Thigh plus shin, m."""
        return min(leg.thigh + leg.shin for leg in self.legs)

    @cached_property
    def size(self) -> float:
        """How many times larger than LittleDog it is, by leg length."""
        return round(self.leg_length / _UNIT_LEG, 3)

    @cached_property
    def hips(self) -> tuple[Vector3, ...]:
        """The points from which the legs hang, m."""
        return tuple(plane_to_body(leg, 0.0, 0.0, 0.0) for leg in self.legs)

    @property
    def hip_to_hip(self) -> float:
        """From the back hips to the front ones, m."""
        return self.hips[0][0] - self.hips[2][0]

    @property
    def foot_radius(self) -> float:
        """m."""
        return self.limbs[0].foot_radius

    @property
    def reach(self) -> float:
        """From hip to foot, with the knee as straight as it goes, m."""
        return min(self._reaches[::2])

    @cached_property
    def _reaches(self) -> list[float]:
        """The longest and the shortest of each leg, m."""
        return [
            math.hypot(leg.thigh + leg.shin * math.cos(bend), leg.shin * math.sin(bend))
            for leg in self.legs
            for bend in sorted((abs(leg.lower[2]), abs(leg.upper[2])))
        ]

    @cached_property
    def stance(self) -> tuple[Vector3, ...]:
        """The standing feet's centres, m: below the hips, and centred on the centre of mass."""
        feet = np.array(self.hips)
        # The knees must keep room to straighten and to fold.
        drop = min(_STANDING_EXTENSION * self.leg_length, 0.87 * self.reach)
        feet[:, 2] = feet[:, 2].mean() - max(drop, 1.1 * max(self._reaches[1::2]))
        for _ in range(3):  # Moving the feet moves the centre of mass a little.
            center = self.center_of_mass(self.inverse(feet.tolist())[0])
            feet[:, :2] += center[:2] - feet[:, :2].mean(axis=0)
        return tuple(map(vector3, feet))

    @cached_property
    def standing_joints(self) -> tuple[float, ...]:
        return tuple(self.inverse(self.stance)[0])

    @cached_property
    def standing_torques(self) -> tuple[float, ...]:
        """What the joints give while each foot carries a quarter of the weight, N m."""
        return tuple(self.support_torques(self.standing_joints))

    def support_torques(self, joints: Sequence[float]) -> list[float]:
        """As `standing_torques`, in any posture of a level body."""
        load = self.weight / 4
        return [
            -load * column[2]
            for i, leg in enumerate(self.legs)
            for column in leg_jacobian(leg, joints[3 * i : 3 * i + 3])
        ]

    @property
    def standing_height(self) -> float:
        """Of the body's origin above flat ground, m."""
        return self.foot_radius - self.stance[0][2]

    @cached_property
    def hip_height(self) -> float:
        """Above the standing feet's centres, m."""
        return self.hips[0][2] - self.stance[0][2]

    @cached_property
    def mass_height(self) -> float:
        """Of the standing robot's centre of mass above flat ground, m."""
        return self.standing_height + float(self.center_of_mass(self.standing_joints)[2])

    @cached_property
    def stance_radius(self) -> float:
        """From the body's origin to the furthest standing foot, seen from above, m."""
        return max(math.hypot(x, y) for x, y, _ in self.stance)

    @cached_property
    def body_box(self) -> tuple[Vector3, Vector3]:
        """The lowest and the highest corner of a box round the body and hips, m."""
        points = np.vstack(
            [[leg.origin for leg in self.legs], *(shape.points for shape in self.body.shapes)]
        )
        return vector3(points.min(axis=0)), vector3(points.max(axis=0))

    @cached_property
    def figures(self) -> list[float]:
        """They change with the robot's geometry or masses, but not with its names or its looks."""
        figures = [self.body.mass]
        for leg, limb in zip(self.legs, self.limbs, strict=True):
            figures += [*leg.origin, *leg.hip, leg.thigh, leg.shin, math.copysign(1, leg.upper[2])]
            figures += [segment.mass for segment in limb.segments]
        return figures

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the rounded `figures`."""
        text = " ".join(str(round(figure * 1e5)) for figure in self.figures)
        return hashlib.sha256(text.encode()).hexdigest()[:12]

    def inverse(self, feet: Sequence[Sequence[float]]) -> tuple[list[float], float]:
        """The joint angles that come nearest to four foot positions, and the worst miss, m."""
        joints: list[float] = []
        worst_miss = 0.0
        for leg, (x, y, z) in zip(self.legs, feet, strict=True):
            roll, pitch, knee, miss = leg_ik(leg, x, y, z)
            joints += roll, pitch, knee
            if miss > worst_miss:
                worst_miss = miss
        return joints, worst_miss

    def posture(self, length: float, width: float, height: float) -> list[float]:
        """The joint angles of a stance with these multiples of the usual one's measures."""
        feet = np.array(self.stance)
        middle = np.append(feet[:, :2].mean(axis=0), self.hips[0][2])
        return self.inverse((middle + (feet - middle) * (length, width, height)).tolist())[0]

    def feet(self, joints: Sequence[float]) -> list[Vector3]:
        """The feet's centres, m."""
        return [
            leg_fk(leg, (joints[3 * i], joints[3 * i + 1], joints[3 * i + 2]))
            for i, leg in enumerate(self.legs)
        ]

    def link_frames(self, joints: Sequence[float]) -> list[Array]:
        """The 4 x 4 pose of each of `links`."""
        legs = (limb.frames(joints[3 * i : 3 * i + 3]) for i, limb in enumerate(self.limbs))
        return [np.eye(4), *chain(*legs)]

    def center_of_mass(self, joints: Sequence[float]) -> Array:
        """Of the whole robot, m."""
        return lump(self.name, list(zip(self.links, self.link_frames(joints), strict=True))).center
