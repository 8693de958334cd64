"""The body's route: the easiest way from start to goal, by A* over a coarse lattice."""

import heapq
import math
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from dog_model.geometry.arrays import Array, running_total
from dog_model.jit import kernel
from dog_model.path import PlanarPath
from dog_model.robot import Robot
from dog_model.state import Pose2D, wrap_angle
from gait_library.plan import Stance, Step
from gait_library.terrain.footholds import UNSTEPPABLE
from gait_library.terrain.layers import BELLY, EASE, LEVEL, UNMAPPED, Grid, Terrain, look_up
from gait_library.terrain.model import Model

_SPACING = 0.03
"""Of the lattice. This and the following are m at size 1."""
_CLIMB = 0.17
"""The most by which the ground under the body may differ in height."""
_SHUNNED = 0.1
"""The radius round a place where footsteps failed that a later route avoids."""
_SIGHT = 0.7
"""Unmapped ground nearer than this should have been seen, and is doubtful. Beyond, all is easy."""
_UNMAPPED_EASE = 5.0
_MOST_NODES = 200_000
"""A hopeful route has no edge of the map to stop its search."""
_EASE_WEIGHT, _TILT_WEIGHT, _SHUNNING_WEIGHT, _SWERVING_WEIGHT = 0.25, 0.6, 8.0, 0.6
"""Swerving costs time, so only clearly easier ground is worth it."""
_PITCH_SCALE, _ROLL_SCALE, _EASY_HUMP, _HUMP_SCALE = 0.1, 0.06, 0.05, 0.03
"""Differences of height under the body, m at size 1."""
_MOVES = tuple((i, j) for i in range(-2, 3) for j in range(-2, 3) if math.gcd(i, j) == 1)
_BLENDED_TURN = 0.35
"""A turn up to this, rad, is made while walking; the rest is made on the spot."""


def direct_route(start: Pose2D, goal: Pose2D) -> Array:
    return np.array([start, (goal.x, goal.y, start.yaw + wrap_angle(goal.yaw - start.yaw))])


def path_route(start: Pose2D, path: PlanarPath) -> Array:
    turns = start.yaw + wrap_angle(path.start.yaw - start.yaw) - path.start.yaw
    return np.vstack([start, path.poses + np.array([0.0, 0.0, turns])])


def route_of_steps(
    robot: Robot, start: Stance, steps: Sequence[Step], goal: Pose2D | None
) -> Array:
    """The poses amid the feet after every fourth step."""
    feet, poses = start.feet[:, 0] + 1j * start.feet[:, 1], [start.pose]
    middle = complex(*np.mean(robot.stance, axis=0)[:2])
    for number, step in enumerate(steps, 1):
        feet[step.foot] = complex(step.x, step.y)
        if (len(steps) - number) % 4 == 0:
            yaw = float(np.angle(feet[:2].sum() - feet[2:].sum()))
            body = feet.mean() - middle * np.exp(1j * yaw)
            poses.append(Pose2D(body.real, body.imag, yaw))
    return np.array([*poses[:-1], goal or poses[-1]])


def find_route(
    terrain: Terrain, start: Pose2D, goal: Pose2D, shunned: Array, hopeful: bool = False
) -> Array | None:
    """Poses (x, y, yaw), or None if nothing leads there. It avoids the (n, 2) `shunned` places.

    If `hopeful`, it may lead through unmapped ground, on the map or off it.
    """
    size, distance = terrain.robot.size, math.dist(start[:2], goal[:2])
    # The lattice runs from start to goal, so that the straight line lies on it.
    length = round(distance / (_SPACING * size))
    unit = complex(goal.x - start.x, goal.y - start.y) / length
    lattice = (start.x, start.y, unit.real, unit.imag)
    nodes = _cheapest_way(terrain.model, terrain.grid, lattice, length, shunned, hopeful)
    if len(nodes) == 0:
        return None
    points = _smoothed(nodes, 2.0) * unit + complex(start.x, start.y)
    headings = np.unwrap(np.angle(np.gradient(_smoothed(nodes, 5.0)) * unit))
    return _with_turns(np.column_stack([points.real, points.imag, headings]), start, goal)


def _smoothed(nodes: Array, spread: float) -> np.ndarray:
    """Evenly spaced complex points from the first node to the last."""
    points = nodes[:, 0] + 1j * nodes[:, 1]
    along = running_total(np.abs(np.diff(points)))
    even = np.interp(np.linspace(0.0, along[-1], round(along[-1]) + 1), along, points)
    pad = round(4 * spread)
    padded = np.pad(even, pad, "reflect", reflect_type="odd")
    return np.asarray(gaussian_filter1d(padded, spread)[pad:-pad])


def _with_turns(poses: Array, start: Pose2D, goal: Pose2D) -> Array:
    """Joins the headings to the start's and the goal's, going backward if that saves turning."""
    forward = abs(wrap_angle(start.yaw - poses[0, 2])) + abs(wrap_angle(goal.yaw - poses[-1, 2]))
    if forward > 1.3 * math.pi:
        poses[:, 2] += math.pi
    ends = []
    fade = np.maximum(1 - np.arange(len(poses)) / min(8, len(poses) - 1), 0.0)
    for pose, index, weights in ((start, 0, fade), (goal, -1, fade[::-1])):
        turn = wrap_angle(pose.yaw - poses[index, 2])
        ends.append((pose.x, pose.y, poses[index, 2] + turn))
        poses[:, 2] += weights * max(-_BLENDED_TURN, min(_BLENDED_TURN, turn))
    return np.vstack([ends[0], poses, ends[1]])


@kernel
def _hardship(
    model: Model, grid: Grid, x: float, y: float, ahead: tuple[float, float], hopeful: bool
) -> float:
    """What a metre costs at this place and heading, beyond 1; infinite where it is barred."""
    cos, sin = ahead
    ease = mean = pitch = roll = warp = 0.0
    for foot in range(4):
        forward, left = model.stance[foot, 0], model.stance[foot, 1]
        front, side = (1.0 if foot < 2 else -1.0), (-1.0 if foot % 2 else 1.0)
        forward, left = forward + front * model.stretch, left + side * model.spread
        foot_x, foot_y = x + cos * forward - sin * left, y + sin * forward + cos * left
        foothold = look_up(model, grid, foot_x, foot_y, EASE)
        if hopeful and look_up(model, grid, foot_x, foot_y, UNMAPPED):
            foothold = min(foothold, _UNMAPPED_EASE)
        ease += foothold
        level = look_up(model, grid, foot_x, foot_y, LEVEL) / model.size
        mean, pitch = mean + level / 4, pitch + front * level / 2
        roll, warp = roll + side * level / 2, warp + front * side * level / 2
    if hopeful and ease < UNSTEPPABLE and look_up(model, grid, x, y, UNMAPPED):
        return _EASE_WEIGHT * ease
    hump, length = 0.0, model.stance[0, 0] - model.stance[2, 0]
    for i in range(len(model.belly)):
        forward, left = model.belly[i, 0], model.belly[i, 1]
        top = look_up(
            model, grid, x + cos * forward - sin * left, y + sin * forward + cos * left, BELLY
        )
        slope = pitch * (0.5 + (forward - model.stance[0, 0]) / length)
        hump = max(hump, top / model.size - mean - slope)
    if ease >= UNSTEPPABLE or max(abs(pitch), abs(roll), hump) > _CLIMB:
        return math.inf
    tilt = (pitch / _PITCH_SCALE) ** 2 + (roll**2 + warp**2) / _ROLL_SCALE**2
    return (
        _EASE_WEIGHT * ease + _TILT_WEIGHT * tilt + (max(hump - _EASY_HUMP, 0.0) / _HUMP_SCALE) ** 2
    )


@kernel
def _cheapest_way(
    model: Model,
    grid: Grid,
    lattice: tuple[float, float, float, float],
    length: int,
    shunned: Array,
    hopeful: bool,
) -> Array:
    """Nodes from (0, 0) to (`length`, 0). `lattice` is its origin, then its first unit vector."""
    x0, y0, ux, uy = lattice
    unit = math.sqrt(ux * ux + uy * uy)
    costs, parents = {(0, 0): 0.0}, {(0, 0): (0, 0)}
    queue = [(float(length), 0.0, 0, 0)]
    while queue and not (hopeful and len(costs) > _MOST_NODES):
        _, cost, i, j = heapq.heappop(queue)
        if i == length and j == 0:
            way = [(i, j)]
            while way[-1] != (0, 0):
                way.append(parents[way[-1]])
            return np.array(way[::-1]).astype(np.float64)
        if cost > costs[i, j]:
            continue
        for di, dj in _MOVES:
            node, step = (i + di, j + dj), math.sqrt(di * di + dj * dj)
            known = costs[node] if node in costs else math.inf  # noqa: SIM401
            if cost + step >= known:
                continue
            u, v = i + di / 2, j + dj / 2
            x, y = x0 + u * ux - v * uy, y0 + u * uy + v * ux
            ahead = ((di * ux - dj * uy) / (step * unit), (di * uy + dj * ux) / (step * unit))
            rate = 1.0 + _hardship(model, grid, x, y, ahead, hopeful)
            if hopeful and rate < math.inf and math.hypot(u, v) * unit > _SIGHT * model.size:
                rate = 1.0
            for k in range(len(shunned)):
                away = math.hypot(x - shunned[k, 0], y - shunned[k, 1]) / (_SHUNNED * model.size)
                rate += _SHUNNING_WEIGHT * max(1 - away, 0.0)
            total = cost + step * rate + _SWERVING_WEIGHT * abs(dj)
            if total < known:
                costs[node], parents[node] = total, (i, j)
                left = math.hypot(length - node[0], node[1]) + _SWERVING_WEIGHT * abs(node[1])
                heapq.heappush(queue, (total + left, total, node[0], node[1]))
    return np.empty((0, 2))
