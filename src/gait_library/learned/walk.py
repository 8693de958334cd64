"""A whole plan from a library, by a best-first walk that the search helps out of dead ends.

Progress earns more than an ordinary step costs, so the walk follows the library's first choices.
After a costly step or a dead end, earlier second choices come to the front of the queue.
"""

import heapq
import itertools
import math
from collections import Counter
from typing import NamedTuple, Protocol

import numpy as np

from dog_model.arrays import Array
from gait_library.learned.features import Features
from gait_library.plan import Source
from gait_library.search.beam import search
from gait_library.search.rules import NO_FOOTHOLD, VALID, judge_stand
from gait_library.search.stepping import NextStep, Track, take_step
from gait_library.terrain.layers import Terrain

_CREDIT = 0.33
"""What a row of progress earns."""
_DOUBT = 0.8
"""What each unit of score below the best option's costs."""
_CHOICES = 8
_RESCUES = (1, 3, 5, 8, 14)
"""From how many steps before a dead end the search is asked, in turn."""
_VISITS = 6
"""How often each `_STRETCH` may be stepped from, which bounds the time."""
_STRETCH = 4
"""This and the following are rows of the track."""
_BACKUP = 35
"""How far the walk backs up at most."""
_LOOK_AHEAD = 50
"""How far the search looks past the steps that it is asked for."""


class Advice(NamedTuple):
    options: Array
    """As `describe` gives them."""
    scores: Features
    """The log of each option's likelihood, plus any constant."""


class Adviser(Protocol):
    def advise(self, terrain: Terrain, track: Track, feet: Array, turn: NextStep) -> Advice:
        """The valid footholds of the next step."""


class Footsteps(NamedTuple):
    """Steps (leg, x, y) and their sources, then the fault and progress as `search` gives them."""

    steps: Array
    sources: list[Source]
    fault: int
    progress: int


class _Node(NamedTuple):
    feet: Array
    turn: NextStep
    parent: "_Node | None" = None
    source: Source = "library"


class _Choice(NamedTuple):
    priority: float
    order: int
    balance: float
    """The cost so far, less the credit for progress."""
    node: _Node
    x: float
    y: float


class Walk:
    def __init__(self, terrain: Terrain, track: Track, adviser: Adviser) -> None:
        self._terrain, self._track, self._adviser = terrain, track, adviser
        self._scene = (terrain.model, terrain.grid, track)
        self._queue: list[_Choice] = []
        self._visits: Counter[tuple[int, int]] = Counter()
        self._order = itertools.count()

    def footsteps(self, feet: Array, first: NextStep, until: float = math.inf) -> Footsteps:
        """To the goal, or to the track's row `until`. With a fault, the search may yet succeed."""
        furthest, balance = _Node(feet.copy(), first), 0.0
        node: _Node | None = furthest
        while node is not None:
            if node.turn.progress >= until or (node.turn.closed >= 4 and self._stands(node)):
                return _footsteps_to(node)
            if node.turn[1:] >= furthest.turn[1:]:
                furthest = node
            unsure = self._offer(node, balance) < self._terrain.settings.confidence
            if unsure and node is furthest and (asked := self._ask(node, node.turn.progress)):
                node, self._queue = asked, []
            else:
                node, balance = self._next(furthest.turn.progress - _BACKUP)
                node = node or self._rescue(furthest)
        return Footsteps(np.empty((0, 3)), [], NO_FOOTHOLD, furthest.turn.progress)

    def _offer(self, node: _Node, balance: float) -> float:
        """Queues the node's best options, and returns the likelihood of the first."""
        options, scores = self._adviser.advise(self._terrain, self._track, node.feet, node.turn)
        if len(options) == 0 or node.turn.closed >= 4:
            return 1.0
        ranked = sorted(zip(scores.tolist(), options.tolist(), strict=True), reverse=True)
        best, (_, _, cost, gain, _) = ranked[0]
        floor = balance + cost - _CREDIT * gain
        for score, (x, y, cost, gain, _) in ranked[:_CHOICES]:
            after = balance + cost - _CREDIT * gain
            priority = max(after, floor) + _DOUBT * (best - score)
            heapq.heappush(self._queue, _Choice(priority, next(self._order), after, node, x, y))
        return 1 / sum([math.exp(score - best) for score, _ in ranked])

    def _next(self, earliest: int) -> tuple[_Node | None, float]:
        while self._queue:
            _, _, balance, parent, x, y = heapq.heappop(self._queue)
            if parent.turn.progress > earliest:
                node = self._step(parent, x, y, "library")
                stretch = (node.turn.progress // _STRETCH, node.turn.closed)
                self._visits[stretch] += 1
                if self._visits[stretch] <= _VISITS:
                    return node, balance
        return None, 0.0

    def _rescue(self, stuck: _Node) -> _Node | None:
        """Asks the search from further and further back."""
        node = stuck
        for back in range(1, _RESCUES[-1] + 1):
            node = node.parent or node
            if back in _RESCUES and (asked := self._ask(node, stuck.turn.progress)):
                self._visits.clear()
                return asked
        return None

    def _ask(self, node: _Node, past: int) -> _Node | None:
        """The stance after as many of the search's steps as it takes to pass a row."""
        width = math.ceil(self._terrain.settings.beam_width / 2)
        steps, fault, _ = search(*self._scene, node.feet, node.turn, past + _LOOK_AHEAD, width)
        if fault != VALID:
            return None
        for _, x, y in steps.tolist():
            node = self._step(node, x, y, "search")
            if node.turn.progress > past:
                break
        return node

    def _step(self, node: _Node, x: float, y: float, source: Source) -> _Node:
        feet = node.feet.copy()
        return _Node(feet, take_step(*self._scene, feet, node.turn, x, y), node, source)

    def _stands(self, node: _Node) -> bool:
        x, y, yaw = self._track[-1, :3].tolist()
        return judge_stand(*self._scene[:2], node.feet, (x, y, yaw)).fault == VALID


def _footsteps_to(last: _Node) -> Footsteps:
    steps, sources, node = [], [], last
    while node.parent is not None:
        leg = node.parent.turn.leg
        steps.append((leg, node.feet[leg, 0], node.feet[leg, 1]))
        sources.append(node.source)
        node = node.parent
    return Footsteps(np.array(steps[::-1]), sources[::-1], VALID, last.turn.progress)
