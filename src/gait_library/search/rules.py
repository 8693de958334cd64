"""What makes a step valid, and what it costs. Every planner and the validator judge by these.

`feet` is as in `posture`. Its fourth column is a foot's slack: how deep its leg may seem to lie in
the ground. Only the feet that a plan starts from have any, since they are where they are.
"""

import math

from dog_model.arrays import Array
from dog_model.state import Vector3
from gait_library.jit import kernel
from gait_library.search.clearance import belly_clearance, leg_clearance
from gait_library.search.posture import (
    LANDED,
    Frame,
    Pose,
    fit_body,
    frame_of,
    inside,
    middle,
    supported,
    to_map,
)
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import COST, REST, Grid, cell_of, look_up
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

STEP_COST = 1.0
"""The cost of the time that any step takes."""
_POSTURES = (
    (0.0, 0.0, 0.0, 1.0),
    (0.0, 0.022, 0.022, 1.0),
    (0.022, 0.015, 0.015, 1.0),
    (-0.022, 0.015, 0.015, 1.0),
    (0.0, 0.022, -0.02, 1.0),
    (0.0, -0.02, 0.022, 1.0),
    (0.0, 0.01, 0.01, 0.7),
)
"""Forward shift, front and back rise (m at size 1) and share of the margin, the usual one first."""
_UNUSUAL = 0.25
"""The cost of any other posture."""


@kernel
def judge_step(
    model: Model, grid: Grid, feet: Array, leg: int, x: float, y: float
) -> tuple[int, float, Pose]:
    """The fault, the cost and the body's pose of a step. It writes the foothold into `feet`."""
    row, column = cell_of(model, grid, x, y)
    feet[LANDED, 0], feet[LANDED, 1] = x, y
    feet[LANDED, 2], feet[LANDED, 3] = grid[row, column, REST], 0.0
    best = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    if grid[row, column, COST] >= UNSTEPPABLE:
        return NO_FOOTHOLD, math.inf, best
    middle_x, middle_y, yaw = middle(feet, leg)
    forward_x, forward_y = model.size * math.cos(yaw), model.size * math.sin(yaw)
    crest = swing_crest(model, grid, feet, leg)
    first_fault, least = VALID, math.inf
    for index in range(len(_POSTURES)):
        shift, rise_front, rise_back, share = _POSTURES[index]
        over_x, over_y, margin = supported(
            feet,
            leg,
            middle_x + shift * forward_x,
            middle_y + shift * forward_y,
            share * model.margin,
        )
        fault = UNSTABLE
        if margin >= model.min_margin:
            place = (over_x, over_y, yaw)
            pose = fit_body(
                model, feet, leg, place, rise_front * model.size, rise_back * model.size
            )
            fault, cost = _judge_pose(model, grid, feet, leg, pose, crest)
            cost += 6.0 * max(1 - margin / model.margin, 0.0) + (_UNUSUAL if index else 0.0)
            cost += 0.2 * ((over_x - middle_x) ** 2 + (over_y - middle_y) ** 2) / model.margin**2
            if fault == VALID and cost < least:
                least, best = cost, pose
        if index == 0:
            first_fault = fault
        if least < 3 * _UNUSUAL:
            break
    if least == math.inf:
        return first_fault, least, best
    climb = (2 * crest - feet[leg, 2] - feet[LANDED, 2]) / model.size
    return VALID, STEP_COST + grid[row, column, COST] + 6.0 * max(climb, 0.0) + least, best


@kernel
def judge_stand(model: Model, grid: Grid, feet: Array, goal: Vector3) -> tuple[int, Pose]:
    """The fault and the pose of standing on all four feet at `goal`: x, y and yaw."""
    for axis in range(4):
        feet[LANDED, axis] = feet[0, axis]
    cos, sin = math.cos(goal[2]), math.sin(goal[2])
    x = goal[0] + cos * model.center[0] - sin * model.center[1]
    y = goal[1] + sin * model.center[0] + cos * model.center[1]
    fault, pose = UNSTABLE, (0.0, 0.0, 0.0, 0.0, 0.0, 0.0)
    for a, b in ((0, 2), (2, 3), (3, 1), (1, 0)):
        if inside(feet, a, b, x, y)[0] < model.min_margin:
            return fault, pose
    for _, front, back, _ in _POSTURES:
        pose = fit_body(model, feet, 0, (x, y, goal[2]), front * model.size, back * model.size)
        fault = _judge_pose(model, grid, feet, 0, pose, -math.inf)[0]
        if fault == VALID:
            break
    return fault, pose


@kernel
def swing_crest(model: Model, grid: Grid, feet: Array, leg: int) -> float:
    """The height that the foot's centre must pass on its way."""
    x, y = feet[leg, 0], feet[leg, 1]
    dx, dy = feet[LANDED, 0] - x, feet[LANDED, 1] - y
    samples = min(int(math.sqrt(dx * dx + dy * dy) / (2 * model.cell)) + 1, 100)
    crest = max(feet[leg, 2], feet[LANDED, 2])
    for i in range(1, samples):
        crest = max(crest, look_up(model, grid, x + dx * i / samples, y + dy * i / samples, REST))
    return float(crest)


@kernel
def _judge_pose(
    model: Model, grid: Grid, feet: Array, leg: int, pose: Pose, crest: float
) -> tuple[int, float]:
    frame, size = frame_of(pose), model.size
    cost = 1.5 * (pose[3] ** 2 + pose[4] ** 2)

    neighbour = leg ^ 2  # The other leg of the same side.
    own_knee = other_knee = (0.0, 0.0, 0.0)
    for row in range(5):
        foot = (feet[row, 0], feet[row, 1], feet[row, 2])
        reached, gap, crowding, knee = leg_clearance(
            model, grid, frame, leg if row == LANDED else row, foot
        )
        if not reached:
            return NO_REACH, math.inf
        if gap < -feet[row, 3]:
            return LEG_HITS, math.inf
        cost += 0.5 * crowding
        if row == LANDED:
            own_knee = knee
        elif row != leg:
            if row == neighbour:
                other_knee = knee
            # The knee's torque grows with its distance from the foot's vertical.
            lever = math.sqrt((knee[0] - foot[0]) ** 2 + (knee[1] - foot[1]) ** 2) / size
            cost += 0.3 * (max(lever - 0.075, 0.0) / 0.02) ** 2
            if _apart(foot, (feet[LANDED, 0], feet[LANDED, 1], foot[2])) < 3.5 * model.foot_radius:
                return LEGS_MEET, math.inf
    if _apart(own_knee, other_knee) < 2.8 * model.foot_radius:
        return LEGS_MEET, math.inf

    gap = belly_clearance(model, grid, frame) / size
    if gap < 0.0:
        return BODY_HITS, math.inf
    cost += 3.0 * (max(0.02 - gap, 0.0) / 0.02) ** 2
    cost += _swing_cost(model, grid, frame, feet, leg, crest)
    return (VALID if cost < math.inf else SWING_HITS), cost


@kernel
def _swing_cost(
    model: Model, grid: Grid, frame: Frame, feet: Array, leg: int, crest: float
) -> float:
    """A leg that folds high sweeps its knee low and wide, and runs out of sideways reach."""
    hip = to_map(frame, model.hips[leg, 0], model.hips[leg, 1], model.hips[leg, 2])
    headroom = (hip[2] - crest - model.fold) / model.size
    if headroom < 0.015:
        return math.inf
    cost, blocked = (max(0.055 - headroom, 0.0) / 0.03) ** 2, 0
    if crest - min(feet[leg, 2], feet[LANDED, 2]) > 0.025 * model.size:
        for share in (0.2, 0.5, 0.8):
            x = feet[leg, 0] + share * (feet[LANDED, 0] - feet[leg, 0])
            y = feet[leg, 1] + share * (feet[LANDED, 1] - feet[leg, 1])
            foot = (x, y, crest + 0.015 * model.size)
            reached, gap, crowding, _ = leg_clearance(model, grid, frame, leg, foot)
            blocked += not reached or gap < 0.0
            cost += 0.3 * crowding
    return cost + 1.5 * blocked if blocked < 3 else math.inf


@kernel
def _apart(a: Vector3, b: Vector3) -> float:
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)
