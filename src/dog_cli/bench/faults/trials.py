"""One fault each, struck in mid-stride. A trial gives the time until it was noticed, s.

That is infinite if it was not, if the wrong cause was named, or if the robot did worse afterwards.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from dog_cli.bench.faults.chain import Chain
from dog_model.allowance import Allowance
from dog_model.robot import Robot
from dog_model.settings import Values
from dog_model.state import TICK, BodyVelocity

Trial = Callable[[Robot, int], float]
"""Of a robot and a seed. The seed also picks the leg, the manoeuvre and the moment."""

_WAIT = 3.0
"""s."""
_MOST_LEAP, _MOST_CREEP = 0.05, 0.5
"""In leg lengths."""
_ON_LEGS: Values = {"hardware_driver": {"pose_source": "legs"}}


def _walking(robot: Robot, seed: int, values: Values | None = None) -> tuple[Chain, BodyVelocity]:
    chain = Chain(robot, seed, values)
    velocity = BodyVelocity(*(0.7 * part for part in chain.manoeuvres[seed % 100]))
    chain.run(1.0 + 7 * seed % 30 * TICK, velocity)
    return chain, velocity


def _stops(chain: Chain, velocity: BodyVelocity, cause: str, settling: float = 0.0) -> float:
    """The cause must be named within `settling`, s, of the stop. A stop before the fault fails."""
    delay = chain.run(_WAIT, velocity, chain.stopped) or math.inf
    chain.run(settling, velocity, lambda: cause in chain.gate.reason)
    return delay if cause in chain.gate.reason else math.inf


def failed_knee(robot: Robot, seed: int, jammed: bool) -> float:
    (chain, velocity), knee = _walking(robot, seed), 3 * (seed % 4) + 2
    with closing(chain):
        chain.robot.jam(knee) if jammed else chain.robot.cut_power([knee])
        return _stops(chain, velocity, robot.joint_names[knee])


def power_cut(robot: Robot, seed: int) -> float:
    """When the power returns, the robot must stay down."""
    chain, velocity = _walking(robot, seed)
    with closing(chain):
        chain.robot.cut_power(range(12))
        delay = _stops(chain, velocity, "lost power", settling=_WAIT)
        chain.run(2.0, velocity)
        chain.robot.restore_power()
        highest = chain.robot.truth().position[2] + _MOST_LEAP * robot.leg_length
        leap = chain.run(1.0, velocity, lambda: chain.robot.truth().position[2] > highest)
        return delay if leap == math.inf else math.inf


def lifted(robot: Robot, seed: int) -> float:
    """On leg odometry, which must then stay where it is."""
    chain, velocity = _walking(robot, seed, _ON_LEGS)
    with closing(chain):
        chain.robot.lift()
        delay, place = _stops(chain, velocity, "lifted"), chain.state.position[:2]
        chain.run(_WAIT, velocity)
        stays = math.dist(place, chain.state.position[:2]) < _MOST_CREEP * robot.leg_length
        return delay if stays else math.inf


def rolled_over(robot: Robot, seed: int) -> float:
    """Under a 2-D localiser, whose pose stays level."""
    with closing(Chain(robot, seed, planar=True)) as chain:
        chain.run(1.0, velocity := BodyVelocity(0.1 * robot.size))
        chain.robot.lift(roll=2.5)
        return _stops(chain, velocity, "fell", settling=0.2)


def faulty_feet(
    robot: Robot, seed: int, fault: Callable[[Sequence[float]], Sequence[float]], cause: str
) -> float:
    """The robot may walk on, but must not learn."""
    chain, velocity = _walking(robot, seed)
    with closing(chain):
        chain.feet = fault
        barred = partial(chain.senses.restricted, Allowance())
        return chain.run(2 * _WAIT, velocity, lambda: cause in barred().no_learning) or math.inf


STOPS: dict[str, Trial] = {
    "a dead knee": partial(failed_knee, jammed=False),
    "a jammed knee": partial(failed_knee, jammed=True),
    "a power cut": power_cut,
    "lifted": lifted,
    "rolled over, with a planar pose": rolled_over,
}
WARNINGS: dict[str, Trial] = {
    "four stuck foot sensors": partial(faulty_feet, fault=lambda _: [1e3] * 4, cause="stuck"),
    "four silent foot sensors": partial(faulty_feet, fault=lambda _: [], cause="silent"),
    "swapped foot sensors": partial(
        faulty_feet, fault=lambda forces: [forces[leg ^ 1] for leg in range(4)], cause="swapped"
    ),
}
