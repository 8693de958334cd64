"""A whole plan from a library, by a best-first walk that the search helps out of dead ends.

Progress earns more than an ordinary step costs, so the walk follows the library's first choices.
After a costly step or a dead end, earlier second choices come to the front of the queue.
"""

import heapq
import itertools
import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from dog_model.geometry.arrays import Array
from gait_library.learned.advisers import Adviser
from gait_library.plan import Source
from gait_library.search.beam import search
from gait_library.search.rules import NO_FOOTHOLD, VALID, judge_stand
from gait_library.search.stepping import FIRST_FOOT, SPACING, NextStep, Track, take_step
from gait_library.terrain.layers import Terrain

_PROGRESS_REWARD = 0.33
"""What a row of progress earns."""
_SCORE_WEIGHT = 0.8
"""What each unit of score below the best option's costs."""
_QUEUED_OPTIONS = 8
_SEARCH_FROM = (1, 3, 5, 8, 14)
"""From how many steps before a dead end the search is asked, in turn."""
_ENDING_STEPS = 7
_MAX_VISITS, _HURRIED_VISITS = 6, 2
"""How often each `_STRETCH` may be stepped from, which bounds the time."""
_STRETCH = 4
"""This and the following are rows of the track."""
_MAX_BACKTRACK = 35
"""How far the walk backs up at most."""
_LOOK_AHEAD = 50
"""How far the search looks past the steps that it is asked for."""


class Footsteps(NamedTuple):
    """Steps (leg, x, y) and their sources, then the fault and progress as `search` gives them."""

    steps: Array
    sources: list[Source]
    fault: int
    progress: int


class _Node(NamedTuple):
    feet: Array
    step: NextStep
    parent: "_Node | None" = None
    source: Source = "library"


class _Choice(NamedTuple):
    priority: float
    order: int
    net_cost: float
    """The cost so far, less the reward for progress."""
    node: _Node
    x: float
    y: float


class Walk:
    def __init__(
        self, terrain: Terrain, track: Track, adviser: Adviser, width: int | None = None
    ) -> None:
        """With less than the search's usual `width`, it is in a hurry, and backs up less too."""
        usual = terrain.settings.beam_width
        self._width, self._hurried = width or usual, bool(width and width < usual)
        self._terrain, self._track, self._adviser = terrain, track, adviser
        self._scene = (terrain.model, terrain.grid, track)
        self._queue: list[_Choice] = []
        self._visits: Counter[tuple[int, int]] = Counter()
        self._order = itertools.count()

    def footsteps(self, feet: Array, first: NextStep, until: float = math.inf) -> Footsteps:
        """To the goal, or to the track's row `until`. With a fault, the search may yet succeed."""
        furthest, net_cost = _Node(feet.copy(), first), 0.0
        node: _Node | None = furthest
        while node is not None:
            if node.step.progress >= until:
                return _footsteps_to(node)
            if node.step.closed >= 4 and self._stands(node):
                return _footsteps_to(self._squared(node))
            if _advance(node) >= _advance(furthest):
                furthest = node
            unsure = self._expand(node, net_cost) < self._terrain.settings.confidence
            if unsure and node is furthest and (asked := self._search(node, node.step.progress)):
                node, self._queue = asked, []
            else:
                node, net_cost = self._next(furthest.step.progress - _MAX_BACKTRACK)
                node = node or (None if self._hurried else self._search_from_earlier(furthest))
        return Footsteps(np.empty((0, 3)), [], NO_FOOTHOLD, furthest.step.progress)

    def _squared(self, last: _Node) -> _Node:
        """If the library has boxed a foot out of the goal's stance, the search may end better."""
        if self._hurried or self._misfit(last) < SPACING * self._terrain.robot.size:
            return last
        node = last
        for _ in range(_ENDING_STEPS):
            node = node.parent or node
        other = self._search(node, len(self._track))
        return other if other and self._misfit(other) < self._misfit(last) / 2 else last

    def _misfit(self, node: _Node) -> float:
        return float(np.abs(node.feet[:, :2].ravel() - self._track[-1, FIRST_FOOT:]).max())

    def _expand(self, node: _Node, net_cost: float) -> float:
        """Queues the node's best options, and returns the likelihood of the first."""
        options, scores = self._adviser.advise(self._terrain, self._track, node.feet, node.step)
        if len(options) == 0 or node.step.closed >= 4:
            return 1.0
        ranked = sorted(zip(scores.tolist(), options, strict=True), reverse=True)
        best, first = ranked[0]
        floor = net_cost + first.cost - _PROGRESS_REWARD * first.progress
        for score, option in ranked[:_QUEUED_OPTIONS]:
            after = net_cost + option.cost - _PROGRESS_REWARD * option.progress
            priority = max(after, floor) + _SCORE_WEIGHT * (best - score)
            choice = _Choice(priority, next(self._order), after, node, option.x, option.y)
            heapq.heappush(self._queue, choice)
        return 1 / sum([math.exp(score - best) for score, _ in ranked])

    def _next(self, earliest: int) -> tuple[_Node | None, float]:
        while self._queue:
            _, _, net_cost, parent, x, y = heapq.heappop(self._queue)
            if parent.step.progress > earliest:
                node = self._child(parent, x, y, "library")
                stretch = (node.step.progress // _STRETCH, node.step.closed)
                self._visits[stretch] += 1
                if self._visits[stretch] <= (_HURRIED_VISITS if self._hurried else _MAX_VISITS):
                    return node, net_cost
        return None, 0.0

    def _search_from_earlier(self, stuck: _Node) -> _Node | None:
        """Asks the search from further and further back."""
        node = stuck
        for back in range(1, _SEARCH_FROM[-1] + 1):
            node = node.parent or node
            if back in _SEARCH_FROM and (asked := self._search(node, stuck.step.progress)):
                self._visits.clear()
                return asked
        return None

    def _search(self, node: _Node, past: int) -> _Node | None:
        """The stance after as many of the search's steps as it takes to pass a row."""
        width = math.ceil(self._width / 2)
        steps, fault, _ = search(*self._scene, node.feet, node.step, past + _LOOK_AHEAD, width)
        if fault != VALID:
            return None
        for _, x, y in steps.tolist():
            node = self._child(node, x, y, "search")
            if node.step.progress > past:
                break
        return node

    def _child(self, node: _Node, x: float, y: float, source: Source) -> _Node:
        feet = node.feet.copy()
        return _Node(feet, take_step(*self._scene, feet, node.step, x, y), node, source)

    def _stands(self, node: _Node) -> bool:
        x, y, yaw = self._track[-1, :3].tolist()
        return judge_stand(*self._scene[:2], node.feet, (x, y, yaw)).fault == VALID


def _advance(node: _Node) -> tuple[int, int]:
    return node.step.progress, node.step.closed


def _footsteps_to(last: _Node) -> Footsteps:
    steps, sources, node = [], [], last
    while node.parent is not None:
        leg = node.parent.step.leg
        steps.append((leg, node.feet[leg, 0], node.feet[leg, 1]))
        sources.append(node.source)
        node = node.parent
    return Footsteps(np.array(steps[::-1]), sources[::-1], VALID, last.step.progress)
