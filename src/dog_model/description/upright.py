"""Gives a robot whose root link lies on its side, as CAD exports often do, an upright one."""

import math
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np

from dog_model.description.rigid import Link
from dog_model.description.skeleton import Limb
from dog_model.description.urdf import Joint, Urdf
from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.geometry.rotations import matrix_rpy

_CLEAR = 0.1
"""A part that lies this many leg lengths to one side tells which side that is."""


def upright_turn(limbs: list[Limb]) -> Array | None:
    """The root's rotation in a frame with x forward and z up; None if it is such a frame.

    The hips lie level, and first roll or pitch. The feet are down, and the knees behind.
    """
    hips = np.array([limb.points()[1] for limb in limbs])
    vertical = int(np.ptp(hips, axis=0).argmin())
    rolls = np.abs([limb.axes[0] for limb in limbs])
    if limbs[0].pitch_first:
        rolls = np.abs(np.cross(rolls, np.eye(3)[vertical]))
    along = int(rolls.sum(axis=0).argmax())
    if (along, vertical) == (0, 2) or along == vertical or rolls[:, along].min() < 0.7:
        return None
    _, hip, knee, foot = np.mean([limb.points(_middle(limb)) for limb in limbs], axis=0)
    leg_length = np.linalg.norm(np.diff(limbs[0].points()[1:], axis=0), axis=1).sum()

    def toward(axis: int, *clues: Array) -> Array:
        for clue in clues:
            if abs(clue[axis]) > _CLEAR * leg_length:
                return np.asarray(np.eye(3)[axis] * np.sign(clue[axis]))
        raise InputError(
            f"its root link has {'xyz'[along]} along the body and {'xyz'[vertical]} vertical, and"
            " the legs don't tell which way; fix it to a new root link with x forward and z up"
        )

    up = np.eye(3)[2] if vertical == 2 else toward(vertical, hip - foot)
    forward = toward(along, hip - knee, foot - knee)
    return np.array([forward, np.cross(up, forward), up])


def with_new_root(urdf: Urdf, old_root: str, turn: Array) -> Urdf:
    """The old root keeps its place, and is turned by `turn` in the new one."""
    name = next(each for each in ("base_link", f"{old_root}_upright") if each not in urdf.links)
    origin = np.eye(4)
    origin[:3, :3] = turn
    document = ElementTree.fromstring(urdf.text)
    ElementTree.SubElement(document, "link", name=name)
    joint = ElementTree.SubElement(document, "joint", name=f"{name}_turn", type="fixed")
    ElementTree.SubElement(joint, "parent", link=name)
    ElementTree.SubElement(joint, "child", link=old_root)
    ElementTree.SubElement(joint, "origin", rpy=" ".join(map(str, matrix_rpy(turn))))
    return replace(
        urdf,
        links={name: Link(name, 0.0, np.zeros(3), np.zeros((3, 3)), ()), **urdf.links},
        joints=(*urdf.joints, Joint(f"{name}_turn", name, old_root, origin, axis=None)),
        text=ElementTree.tostring(document, encoding="unicode"),
    )


def _middle(limb: Limb) -> list[float]:
    """The joints half way between their limits."""
    return [(j.lower + j.upper) / 2 if math.isfinite(j.lower) else 0.0 for j in limb.joints]
