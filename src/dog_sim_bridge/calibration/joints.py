"""Which servo is which joint, its sign and its zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dog_model.robot import Robot
from dog_model.state import LEGS, clamp, wrap_angle
from dog_sim_bridge.calibration.dialogue import Ask, Encoders, Stand, agree, choose, insist
from dog_sim_bridge.calibration.wording import LEG_NAMES, PARTS, JointWords, joint_words

_LEAST_TURN = 0.15
"""By hand, rad. No other servo may turn half as far."""
_NUDGE = 0.2
"""By which a powered servo shows itself, rad."""
_MOST_JOG = 45.0
"""Degrees at a time."""


class Wiring(NamedTuple):
    """As in `JointSettings`."""

    names: list[str]
    signs: list[float]
    offsets: list[float]


def by_hand(robot: Robot, stand: Encoders, ask: Ask) -> Wiring:
    """The person turns limp joints, and the encoders tell which. Nothing is powered."""
    words = joint_words(robot)
    servos: list[int] = []
    signs: list[float] = []
    for joint in words:
        servo, way = _turned_by_hand(joint, servos, stand, ask)
        servos.append(servo)
        signs.append(way * joint.direction)
    readings: list[float] = []
    for first, leg in zip(range(0, 12, 3), LEGS, strict=True):
        places = "".join(f"\n  - {joint.place}" for joint in words[first : first + 3])
        ask(f"Hold the {LEG_NAMES[leg]} leg so that{places}\nthen press Enter.")
        angles = stand.angles()
        readings += [angles[servo] for servo in servos[first : first + 3]]
    return _wiring(stand, words, servos, signs, readings)


def by_eye(robot: Robot, stand: Stand, ask: Ask, start: Sequence[float]) -> Wiring:
    """Powered servos move one by one from `start`, and the person says what they see."""
    words, angles = joint_words(robot), list(start)
    stand.move(angles)
    found: dict[int, tuple[int, float]] = {}
    for servo in range(12):
        joint, sign = _nudged(servo, angles, words, list(found), stand, ask)
        found[joint] = servo, sign
    servos, signs = [found[j][0] for j in range(12)], [found[j][1] for j in range(12)]
    for each, servo, sign in zip(words, servos, signs, strict=True):
        while degrees := _jog(each, ask):
            turned = angles[servo] + math.radians(degrees) * each.direction * sign
            angles[servo] = start[servo] + clamp(turned - start[servo], math.pi)
            stand.move(angles)
    wiring = _wiring(stand, words, servos, signs, [angles[servo] for servo in servos])
    insist(ask, "May all legs move to the standing pose?")
    for servo, sign, offset, angle in zip(
        servos, signs, wiring.offsets, robot.standing_joints, strict=True
    ):
        angles[servo] = sign * angle + offset
    stand.move(angles)
    insist(ask, "Is each foot under its hip, and are all four equally low?")
    return wiring


def _turned_by_hand(
    joint: JointWords, taken: Sequence[int], stand: Encoders, ask: Ask
) -> tuple[int, float]:
    """The servo, and the sign of its turn."""
    while True:
        before = stand.angles()
        ask(f"Turn only the {joint.name}, by about 20°, so that {joint.motion}. Hold it; Enter.")
        turns = [wrap_angle(b - a) for a, b in zip(before, stand.angles(), strict=True)]
        *_, second, servo = sorted(range(len(turns)), key=lambda index: abs(turns[index]))
        name = stand.names[servo]
        if abs(turns[servo]) < _LEAST_TURN:
            trouble = "No servo turned far enough."
        elif abs(turns[second]) > abs(turns[servo]) / 2:
            trouble = f"Both {name} and {stand.names[second]} turned."
        elif servo in taken:
            trouble = f"{name} turned, which is another joint's."
        else:
            ask(f"That is {name}. Let it go; Enter.")
            return servo, math.copysign(1, turns[servo])
        insist(ask, f"{trouble} Put it back. Try again?")


def _nudged(
    servo: int,
    angles: Sequence[float],
    words: Sequence[JointWords],
    taken: Sequence[int],
    stand: Stand,
    ask: Ask,
) -> tuple[int, float]:
    """The joint that a servo turns, and its sign."""
    name = stand.names[servo]
    while True:
        ask(f"Watch the legs: {name} will turn a little. Enter.")
        stand.move([angle + _NUDGE * (index == servo) for index, angle in enumerate(angles)])
        leg = choose(ask, "Which leg moved?", (*LEGS, "again", "none"))
        if leg in LEGS:
            part = choose(ask, "Did it swing sideways, swing its thigh, or bend its knee?", PARTS)
            joint = [(each.leg, each.part) for each in words].index((leg, part))
            way = 1 if agree(ask, f"Did it move so that {words[joint].motion}?") else -1
        stand.move(angles)
        if leg == "none":
            insist(ask, f"Check the power and the plug of {name}. Try again?")
        elif leg in LEGS and joint in taken:
            insist(ask, f"The {words[joint].name} has a servo already. Try {name} again?")
        elif leg in LEGS:
            return joint, way * words[joint].direction


def _jog(joint: JointWords, ask: Ask) -> float:
    """Degrees; zero once the joint is in place."""
    text = (
        f"Turn the {joint.name} until {joint.place}. Type degrees, up to ±{_MOST_JOG:g};"
        f" with more, {joint.motion}. Enter alone when it is there."
    )
    while True:
        try:
            if abs(degrees := float(ask(text).strip() or 0)) <= _MOST_JOG:
                return degrees
        except ValueError:
            continue


def _wiring(
    stand: Encoders,
    words: Sequence[JointWords],
    servos: Sequence[int],
    signs: Sequence[float],
    readings: Sequence[float],
) -> Wiring:
    """From what each joint's servo reads in the reference pose."""
    terms = zip(readings, signs, words, strict=True)
    offsets = [round(reading - sign * joint.reference, 4) + 0.0 for reading, sign, joint in terms]
    return Wiring([stand.names[servo] for servo in servos], list(signs), offsets)
