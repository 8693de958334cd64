"""A whole plan from a library: step by step, backing out of dead ends, with the search's help."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from gait_library.features import Features, describe
from gait_library.plan import Floats, Source
from gait_library.rules import NO_FOOTHOLD, VALID, judge_stand
from gait_library.search import search
from gait_library.stepping import Track, Turn, take_step
from gait_library.terrain import Terrain

_BACKUPS = 12
"""How many other options are tried at one dead end before the search is asked."""
_LOOK_AHEAD = 50
"""How far the search looks past the steps that it is asked for, in rows of the track."""
_PLAUSIBLE = 5.0
"""An option that scores this far below the best one is not worth trying."""


class Adviser(Protocol):
    def scores(
        self,
        terrain: Terrain,
        track: Track,
        feet: Floats,
        turn: Turn,
        options: Floats,
        features: Features,
    ) -> Features:
        """For each option of `describe`, the log of its likelihood plus any constant."""


class Footsteps(NamedTuple):
    """Steps (leg, x, y) and their sources, then the fault and progress as `search` gives them."""

    steps: Floats
    sources: list[Source]
    fault: int
    progress: int


@dataclass
class _Node:
    feet: Floats
    turn: Turn
    step: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """The one that led here."""
    source: Source = "library"
    untried: list[list[float]] | None = None
    """Footholds, the best last."""


class Walk:
    def __init__(self, terrain: Terrain, track: Track, adviser: Adviser) -> None:
        self._terrain, self._track, self._adviser = terrain, track, adviser
        self._nodes: list[_Node] = []

    def footsteps(self, feet: Floats, first: Turn) -> Footsteps:
        """With a fault, the search alone may still find a plan."""
        nodes = self._nodes = [_Node(feet.copy(), first)]
        deepest = backups = 0
        for _ in range(100 + 4 * len(self._track)):
            node = nodes[-1]
            if node.turn.closed >= 4 and self._stands(node):
                steps = np.array([node.step for node in nodes[1:]])
                return Footsteps(steps, [n.source for n in nodes[1:]], VALID, node.turn.progress)
            if node.untried is None:
                node.untried, confidence = self._ranked(node)
                if confidence < self._terrain.settings.confidence and self._ask(len(nodes) - 1, 1):
                    continue
            if node.untried:
                self._step(node.turn.leg, *node.untried.pop(), "library")
                if nodes[-1].turn.progress > deepest:
                    deepest, backups = nodes[-1].turn.progress, 0
            elif backups < _BACKUPS and len(nodes) > 1:
                nodes.pop()
                backups += 1
            elif any(self._ask(max(len(nodes) - n, 0), n + 3, deepest) for n in (3, 10)):
                backups = 0
            else:
                break
        return Footsteps(np.empty((0, 3)), [], NO_FOOTHOLD, deepest)

    def _ranked(self, node: _Node) -> tuple[list[list[float]], float]:
        """The plausible footholds, and the likelihood of the best."""
        terrain, track = self._terrain, self._track
        options, features = describe(terrain.model, terrain.grid, track, node.feet, node.turn)
        if len(options) == 0 or node.turn.closed >= 4:
            return [], 1.0
        scores = self._adviser.scores(terrain, track, node.feet, node.turn, options, features)
        ranked = sorted(zip(scores.tolist(), options[:, :2].tolist(), strict=True))
        best = ranked[-1][0]
        confidence = 1 / sum(math.exp(score - best) for score, _ in ranked)
        return [place for score, place in ranked if score > best - _PLAUSIBLE], confidence

    def _ask(self, index: int, count: int, past: int = 0) -> bool:
        """Replaces all after a node by `count` steps of the search, which looks beyond row `past`."""
        terrain, node = self._terrain, self._nodes[index]
        until = max(node.turn.progress, past) + _LOOK_AHEAD
        width = terrain.settings.beam_width
        steps, fault, _ = search(
            terrain.model, terrain.grid, self._track, node.feet, node.turn, until, width
        )
        if fault != VALID:
            return False
        del self._nodes[index + 1 :]
        for leg, x, y in steps[:count].tolist():
            self._nodes[-1].untried = []
            self._step(int(leg), x, y, "search")
        return True

    def _step(self, leg: int, x: float, y: float, source: Source) -> None:
        node, terrain = self._nodes[-1], self._terrain
        feet = node.feet.copy()
        turn = take_step(terrain.model, terrain.grid, self._track, feet, node.turn, x, y)
        self._nodes.append(_Node(feet, turn, (leg, x, y), source))

    def _stands(self, node: _Node) -> bool:
        x, y, yaw = self._track[-1, :3].tolist()
        return (
            judge_stand(self._terrain.model, self._terrain.grid, node.feet, (x, y, yaw))[0] == VALID
        )
