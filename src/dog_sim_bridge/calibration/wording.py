"""Joints, their motions and a reference pose, as a person sees them on any URDF."""

import math
from typing import NamedTuple

from dog_model.description.kinematics import Leg
from dog_model.robot import Robot
from dog_model.state import LEGS

LEG_NAMES = dict(zip(LEGS, ("front left", "front right", "back left", "back right"), strict=True))
PARTS = ("side", "thigh", "knee")
_SQUARE_POSES = [
    (side * math.radians(thigh), side * math.radians(bend))
    for thigh, bend in ((0, -90), (90, -90), (45, -90))
    for side in (1, -1)
]
"""The thigh's pitch and the knee's bend, best first, that a set square can check."""


class JointWords(NamedTuple):
    leg: str
    """One of `LEGS`."""
    part: str
    """One of `PARTS`."""
    motion: str
    """What it does when it turns one way."""
    direction: float
    """The sign of that way in the URDF."""
    place: str
    """Where it is in the reference pose."""
    reference: float
    """Its angle there, rad."""

    @property
    def name(self) -> str:
        kind = {"side": "hip's sideways joint", "thigh": "hip's fore-and-aft joint", "knee": "knee"}
        return f"{LEG_NAMES[self.leg]} {kind[self.part]}"


def joint_words(robot: Robot) -> list[JointWords]:
    """In the order of `Robot.joint_names`."""
    words = []
    for index, (name, leg) in enumerate(zip(LEGS, robot.legs, strict=True)):
        pitch, bend = _reference(leg, robot.standing_joints[3 * index : 3 * index + 3])
        shin = f"the line from the knee's axis to the foot's centre points {_bearing(pitch + bend)}"
        outward = 1.0 if name.endswith("l") else -1.0
        parts = [
            ("side", "the foot swings outward", outward, "the leg leans neither in nor out", 0.0),
            ("thigh", "the leg swings backward", 1.0, f"the thigh points {_bearing(pitch)}", pitch),
            ("knee", "the knee folds further", math.copysign(1, bend), shin, bend),
        ]
        if leg.pitch_first:
            parts[:2] = parts[1::-1]
        for (part, motion, way, place, angle), sign, zero in zip(
            parts, leg.signs, leg.zeros, strict=True
        ):
            words.append(JointWords(name, part, motion, way * sign, place, sign * (angle - zero)))
    return words


def _reference(leg: Leg, standing: tuple[float, ...]) -> tuple[float, float]:
    """The canonical pitch and bend of a square pose within its limits, or else of the stance."""
    hip = 0 if leg.pitch_first else 1
    for pitch, bend in _SQUARE_POSES:
        if leg.lower[hip] <= pitch <= leg.upper[hip] and leg.lower[2] <= bend <= leg.upper[2]:
            return pitch, bend
    pitch, bend = (leg.signs[i] * standing[i] + leg.zeros[i] for i in (hip, 2))
    return pitch, bend


def _bearing(pitch: float) -> str:
    degrees, way = round(math.degrees(abs(pitch))), "backward" if pitch > 0 else "forward"
    named = {0: "straight down", 90: f"straight {way}"}
    return named.get(degrees, f"{degrees}° {way} of straight down")
