"""The robot is told to trot over a drop at top speed, and the guard may die on the way."""

import math
from contextlib import closing

import numpy as np

from dog_cli.bench.faults.chain import Chain
from dog_model.height_map import HeightMap
from dog_model.robot import Robot
from dog_model.state import TICK, BodyVelocity
from gait_library.node_settings import GuardSettings
from gait_library.terrain.level_ground import LevelGround
from omni_gait.ground_lease import GroundLease, braking_of

_EDGE, _DROP = 2.5, 0.15
"""m at size 1."""
_GUARD_TICKS = 5
_LONGEST = 20.0
"""s."""


def room_at_the_edge(robot: Robot, seed: int, guard_dies: bool) -> float:
    """Between the edge and the standing feet at their nearest, m; minus infinity after a fall.

    The guard dies at the worst moment: just as it would have objected. No supervisor helps.
    """
    edge, cell = _EDGE * robot.size, 0.02 * robot.size
    x = np.arange(-edge, 2 * edge, cell)
    heights = np.tile(np.where(x > edge, -_DROP * robot.size, 0.0), (2, 1))
    terrain = HeightMap(heights, (-edge, -edge), (cell, 2 * edge))
    guard, lease = LevelGround(robot), GroundLease(robot.size)
    limits, dead, furthest = GuardSettings.of(robot), False, -math.inf
    full_speed = {"hardware_driver": {"slow_down": False}}
    with closing(Chain(robot, seed, full_speed, terrain)) as chain:
        braking = braking_of(chain.kit.gait_settings)
        for tick in range(round(_LONGEST / TICK)):
            state = chain.state
            if tick % _GUARD_TICKS == 0 and not dead:
                objection = guard.objection(terrain, state, limits)
                if not (dead := guard_dies and bool(objection)):
                    lease.hear(state.time, objection)
            chain.run(TICK, lease.allowed(BodyVelocity(99.0), state.time, True, braking))
            furthest = max(furthest, chain.robot.truth().position[0])
            if chain.fallen() or chain.stopped():
                return -math.inf
            if furthest > edge / 4 and chain.gate.still:
                break
    return edge - furthest - robot.stance[0][0]
