"""Compares ways of centering on the three circles, as the path following paper's Table I does."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from dog_cli.bench.findings import Row
from dog_cli.bench.runner import first_seeds, over_seeds
from dog_cli.bench.trot.laps import Laps
from dog_cli.estimate import Estimate
from dog_model.errors import RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_stack.headless import follow
from dog_stack.learning import adapt
from dog_stack.runs.metrics import Metrics
from omni_gait.balance.adaptation import DURATION
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy
from omni_gait.shipped import choose_basis, choose_policy

LEARNED = "learned"
ENGINE = "pybullet"
"""It plays the real robot, since tuning and training are done in MuJoCo."""

Baselines = Mapping[str, Policy | None]


class WorldLaps(NamedTuple):
    learned: Policy | None
    """None if `adapt` failed. The robot then laps with the policy that it had before."""
    laps: dict[tuple[str, str], Metrics]
    """By centering and path."""


@dataclass(frozen=True)
class Comparison:
    kit: Kit
    centerings: Sequence[str]
    worlds: Sequence[WorldLaps]
    """From seed 1 on."""

    @classmethod
    def run(
        cls,
        kit: Kit,
        baselines: Baselines,
        seeds: int,
        workers: int | None,
        duration: float = DURATION,
    ) -> "Comparison":
        """Each robot adapts for `duration`, s, and learns nothing more while it laps."""
        label = f"{kit.name} gait on {kit.robot.actuator.name} servos"
        trial = partial(_world, kit, baselines, duration)
        worlds = over_seeds(trial, first_seeds(seeds), label, workers)
        return cls(kit, [LEARNED, *baselines], worlds)

    @property
    def failed_adaptations(self) -> int:
        return sum(world.learned is None for world in self.worlds)

    def laps(self, centering: str, path: str) -> Laps:
        return Laps([world.laps[centering, path] for world in self.worlds])

    def rows(self) -> list[Row]:
        return [
            self.laps(centering, path).row(path=path, centering=centering)
            for path in CIRCLES
            for centering in self.centerings
        ]

    def time_saved(self, baseline: str, path: str) -> Row:
        """By learning, world by world, where both laps were finished."""
        pairs = zip(self.laps(LEARNED, path).runs, self.laps(baseline, path).runs, strict=True)
        shares = [100 * (1 - new.lap_time / old.lap_time) for new, old in pairs]
        faster, both = sum(share > 0 for share in shares), sum(map(math.isfinite, shares))
        return {"lap time saved (%)": Estimate.of(shares), "faster in": f"{faster} of {both}"}


def _world(kit: Kit, baselines: Baselines, duration: float, seed: int) -> WorldLaps:
    try:
        learned = adapt(kit, choose_basis(kit), ENGINE, seed, duration)[0].policy()
    except RobotError:
        learned = None
    laps = {
        (centering, path): follow(
            circle(0.5 * kit.robot.size), kit, policy, ENGINE, seed, frozen=True
        ).metrics
        for centering, policy in {LEARNED: learned or choose_policy(kit), **baselines}.items()
        for path, circle in CIRCLES.items()
    }
    return WorldLaps(learned, laps)
