"""What makes a step valid, and what it costs. Every planner and the validator judge by these."""

import math
from typing import NamedTuple

import numpy as np

from dog_model.jit import kernel
from dog_model.state import Vector3
from gait_library.search.clearance import belly_clearance, leg_clearance
from gait_library.search.costs import (
    BLOCKED_SWING,
    CRAWL_COST,
    STANCE_CROWDING,
    STEP_COST,
    SWING_CROWDING,
    UNUSUAL_POSTURE,
    belly_cost,
    climb_cost,
    folding_cost,
    lever_cost,
    support_cost,
    tilt_cost,
)
from gait_library.search.posture import (
    SLACK,
    Feet,
    Frame,
    Move,
    Pose,
    X,
    Y,
    Z,
    fit_body,
    frame_of,
    inside,
    middle,
    place_of,
    supported,
    to_map,
)
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import COST, REST, Grid, look_up
from gait_library.terrain.model import Model

VALID, NO_FOOTHOLD, NO_REACH, UNSTABLE, LEG_HITS, BODY_HITS, SWING_HITS, LEGS_MEET = range(8)
FAULTS = (
    "",
    "the ground is unknown, too steep or at an edge",
    "a leg can't reach within its joint limits",
    "the body can't be balanced over the feet",
    "a leg would hit the ground",
    "the body would hit the ground",
    "the foot can't be swung over the ground between",
    "two legs would collide",
)


class Verdict(NamedTuple):
    fault: int
    """An index into `FAULTS`."""
    cost: float
    """Infinite, with a fault."""
    pose: Pose
    """The body's."""


class _Posture(NamedTuple):
    """A way to carry the body, m at size 1."""

    forward: float = 0.0
    rise_front: float = 0.0
    rise_back: float = 0.0
    margin_share: float = 1.0


_POSTURES = (
    _Posture(),
    _Posture(rise_front=0.022, rise_back=0.022),
    _Posture(forward=0.022, rise_front=0.015, rise_back=0.015),
    _Posture(forward=-0.022, rise_front=0.015, rise_back=0.015),
    _Posture(rise_front=0.022, rise_back=-0.02),
    _Posture(rise_front=-0.02, rise_back=0.022),
    _Posture(rise_front=0.01, rise_back=0.01, margin_share=0.7),
)
_GOOD_ENOUGH = 3 * UNUSUAL_POSTURE
"""No other posture is tried after one that costs less."""
_FEET_APART, _KNEES_APART = 3.5, 2.8
"""In foot radii."""
_LEAST_HEADROOM, _HIGH_SWING, _OVER_THE_CREST = 0.015, 0.025, 0.015
"""m at size 1."""
_SWING_SHARES = (0.2, 0.5, 0.8)
"""Where along a high swing the leg is checked."""


@kernel
def move_to(model: Model, grid: Grid, leg: int, x: float, y: float) -> Move:
    return Move(leg, x, y, np.float64(look_up(model, grid, x, y, REST)))


@kernel
def judge_step(model: Model, grid: Grid, feet: Feet, leg: int, x: float, y: float) -> Verdict:
    """In the cheapest valid posture; without one, the fault is that of the usual posture."""
    move, ground_cost = move_to(model, grid, leg, x, y), look_up(model, grid, x, y, COST)
    if ground_cost >= UNSTEPPABLE:
        return _refused(NO_FOOTHOLD)
    center, crest = middle(feet, move), swing_crest(model, grid, feet, move)
    best = _refused(UNSTABLE)
    for index in range(len(_POSTURES)):
        fault, cost, pose = _judge_posture(model, grid, feet, move, center, crest, _POSTURES[index])
        cost += UNUSUAL_POSTURE if index else 0.0
        if index == 0 or cost < best.cost:
            best = Verdict(fault, cost, pose)
        if best.cost < _GOOD_ENOUGH:
            break
    climb = (2 * crest - feet[leg, Z] - move.z) / model.size
    low = min(feet[0, Z], feet[1, Z], feet[2, Z], feet[3, Z], move.z)
    high = max(feet[0, Z], feet[1, Z], feet[2, Z], feet[3, Z], move.z)
    time_cost = STEP_COST + (0.0 if allows_trot(model, ground_cost, high - low) else CRAWL_COST)
    return Verdict(best.fault, time_cost + ground_cost + climb_cost(climb) + best.cost, best.pose)


@kernel
def allows_trot(model: Model, ground_cost: float, unevenness: float) -> bool:
    """By the cost of the footholds, and by how far their heights differ, m."""
    return ground_cost <= model.trot_foothold_cost and unevenness <= model.trot_unevenness


@kernel
def judge_stand(model: Model, grid: Grid, feet: Feet, goal: Vector3) -> Verdict:
    """Of standing on all four feet at `goal`: x, y and yaw."""
    goal_x, goal_y, yaw = goal
    cos, sin, still = math.cos(yaw), math.sin(yaw), Move(0, feet[0, X], feet[0, Y], feet[0, Z])
    x = goal_x + cos * model.center[X] - sin * model.center[Y]
    y = goal_y + sin * model.center[X] + cos * model.center[Y]
    verdict = _refused(UNSTABLE)
    for a, b in ((0, 2), (2, 3), (3, 1), (1, 0)):
        if inside(feet, a, b, x, y)[0] < model.min_margin:
            return verdict
    for posture in _POSTURES:
        front, back = posture.rise_front * model.size, posture.rise_back * model.size
        pose = fit_body(model, feet, still, (x, y, yaw), front, back)
        verdict = _judge_pose(model, grid, feet, still, feet[0, SLACK], pose, -math.inf)
        if verdict.fault == VALID:
            break
    return verdict


@kernel
def swing_crest(model: Model, grid: Grid, feet: Feet, move: Move) -> float:
    """The height that the foot's centre must pass on its way."""
    x, y, z = place_of(feet, move.leg)
    dx, dy, crest = move.x - x, move.y - y, max(z, move.z)
    samples = min(int(math.sqrt(dx * dx + dy * dy) / (2 * model.cell)) + 1, 100)
    for i in range(1, samples):
        crest = max(crest, look_up(model, grid, x + dx * i / samples, y + dy * i / samples, REST))
    return float(crest)


@kernel
def _refused(fault: int) -> Verdict:
    return Verdict(fault, math.inf, Pose(0.0, 0.0, 0.0, 0.0, 0.0, 0.0))


@kernel
def _judge_posture(
    model: Model,
    grid: Grid,
    feet: Feet,
    move: Move,
    center: Vector3,
    crest: float,
    posture: _Posture,
) -> Verdict:
    (center_x, center_y, yaw), size = center, model.size
    x, y, margin = supported(
        feet,
        move.leg,
        center_x + posture.forward * size * math.cos(yaw),
        center_y + posture.forward * size * math.sin(yaw),
        posture.margin_share * model.margin,
    )
    if margin < model.min_margin:
        return _refused(UNSTABLE)
    front, back = posture.rise_front * size, posture.rise_back * size
    pose = fit_body(model, feet, move, (x, y, yaw), front, back)
    fault, cost, _ = _judge_pose(model, grid, feet, move, 0.0, pose, crest)
    sway = math.sqrt((x - center_x) ** 2 + (y - center_y) ** 2)
    return Verdict(fault, cost + support_cost(margin / model.margin, sway / model.margin), pose)


@kernel
def _judge_pose(
    model: Model, grid: Grid, feet: Feet, move: Move, slack: float, pose: Pose, crest: float
) -> Verdict:
    """At the step's lift-off and at its touchdown. `slack` is that of the new foothold."""
    frame, size, cost = frame_of(pose), model.size, tilt_cost(pose)
    same_side, other_knee = move.leg ^ 2, (0.0, 0.0, 0.0)
    for leg in range(4):
        foot = place_of(feet, leg)
        reached, gap, crowding, knee = leg_clearance(model, grid, frame, leg, foot)
        if not reached or gap < -feet[leg, SLACK]:
            return _refused(LEG_HITS if reached else NO_REACH)
        cost += STANCE_CROWDING * crowding
        if leg == same_side:
            other_knee = knee
        if leg != move.leg:
            cost += lever_cost(_apart(foot, (knee[X], knee[Y], foot[Z])) / size)
            if _apart(foot, (move.x, move.y, foot[Z])) < _FEET_APART * model.foot_radius:
                return _refused(LEGS_MEET)
    foothold = (move.x, move.y, move.z)
    reached, gap, crowding, knee = leg_clearance(model, grid, frame, move.leg, foothold)
    if not reached or gap < -slack:
        return _refused(LEG_HITS if reached else NO_REACH)
    if _apart(knee, other_knee) < _KNEES_APART * model.foot_radius:
        return _refused(LEGS_MEET)
    belly_gap = belly_clearance(model, grid, frame) / size
    if belly_gap < 0.0:
        return _refused(BODY_HITS)
    cost += STANCE_CROWDING * crowding + belly_cost(belly_gap)
    cost += _swing_cost(model, grid, frame, feet, move, crest)
    return Verdict(VALID if cost < math.inf else SWING_HITS, cost, pose)


@kernel
def _swing_cost(
    model: Model, grid: Grid, frame: Frame, feet: Feet, move: Move, crest: float
) -> float:
    leg, size = move.leg, model.size
    hip = to_map(frame, model.hips[leg, X], model.hips[leg, Y], model.hips[leg, Z])
    headroom = (hip[Z] - crest - model.fold) / size
    if headroom < _LEAST_HEADROOM:
        return math.inf
    (x, y, z), cost, blocked = place_of(feet, leg), folding_cost(headroom), 0
    if crest - min(z, move.z) > _HIGH_SWING * size:
        for share in _SWING_SHARES:
            height = crest + _OVER_THE_CREST * size
            foot = (x + share * (move.x - x), y + share * (move.y - y), height)
            reached, gap, crowding, _ = leg_clearance(model, grid, frame, leg, foot)
            blocked += not reached or gap < 0.0
            cost += SWING_CROWDING * crowding
    return cost + BLOCKED_SWING * blocked if blocked < len(_SWING_SHARES) else math.inf


@kernel
def _apart(a: Vector3, b: Vector3) -> float:
    return math.sqrt((a[X] - b[X]) ** 2 + (a[Y] - b[Y]) ** 2 + (a[Z] - b[Z]) ** 2)
