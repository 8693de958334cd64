"""The ground that each benchmark robot should pass without a map."""

from typing import NamedTuple

from dog_stack.setup.blind import Obstacle


class BlindGoal(NamedTuple):
    speed: float
    """m/s."""
    obstacles: list[Obstacle]
    easier: list[Obstacle]
    """The same kinds, one level lower."""


def _level(slope: float, step: float, bumps: float, *more: Obstacle) -> list[Obstacle]:
    slopes = [Obstacle("up", slope), Obstacle("down", slope), Obstacle("across", slope)]
    return [*slopes, Obstacle("step", step), Obstacle("bumps", bumps), *more]


_HARD = _level(20, 0.2, 0.3, Obstacle("slippery", 0.3), Obstacle("late", 0.05))
_LESS_HARD = _level(15, 0.12, 0.2, Obstacle("slippery", 0.4), Obstacle("late", 0.04))

BLIND_GOALS = {
    "LittleDog": BlindGoal(0.3, _HARD, _LESS_HARD),
    "bus dog": BlindGoal(0.2, _level(15, 0.12, 0.2), _level(10, 0.08, 0.15)),
    "Go1": BlindGoal(0.6, _HARD, _LESS_HARD),
}
