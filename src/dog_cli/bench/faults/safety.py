"""The parts of `omnidog bench faults` that run on every benchmark robot."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from dog_cli.bench.faults.chain import Chain
from dog_cli.bench.faults.cliff import room_at_the_edge
from dog_cli.bench.faults.trials import STOPS, WARNINGS
from dog_cli.bench.findings import Findings
from dog_cli.bench.runner import over_seeds
from dog_model.errors import InputError, RobotError
from dog_model.robot import Robot
from dog_model.state import GRAVITY, BodyVelocity
from dog_sim_bridge.gate import Gate, GateSettings
from omni_gait.policies.plausibility import check_samples
from omni_gait.policies.samples import Samples

_TRIALS = 8
"""Of each fault, on each robot."""
_STOP_WITHIN, _WARN_WITHIN = 0.5, 4.0
"""s. The shortest `adapt` takes 5."""
_WORLDS, _MINUTES = 10, 30.0
"""The sound walking of one robot, which is shared among as many worlds."""


def measure_safety(findings: Findings, robots: dict[str, Robot], seed: int) -> None:
    for name, robot in robots.items():
        seeds = range(seed, seed + _TRIALS)
        for trials, bound in ((STOPS, _STOP_WITHIN), (WARNINGS, _WARN_WITHIN)):
            for fault, trial in trials.items():
                delays = over_seeds(partial(trial, robot), seeds, f"{name}, {fault}")
                row = {"median (s)": float(np.median(delays)), "slowest (s)": max(delays)}
                title = "Until a fault is noticed and named"
                findings.add_row(title, {"robot": name, "fault": fault, **row})
                findings.at_most(f"{name}, {fault} (s)", max(delays), bound)
        for dies, fault in ((False, "a drop ahead"), (True, "a drop ahead and a dead guard")):
            approach = partial(room_at_the_edge, robot, guard_dies=dies)
            room = min(over_seeds(approach, seeds, f"{name}, {fault}"))
            findings.at_least(f"{name}, {fault}: room left (m)", room, 0)
        taken = len(bad_values_taken(robot, seed))
        findings.at_most(f"{name}: bad values that were taken", taken, 0)


def measure_false_stops(findings: Findings, robots: dict[str, Robot], seed: int) -> None:
    for name, robot in robots.items():
        walk = partial(false_alarm, robot, seconds=60 * _MINUTES / _WORLDS)
        subject = f"{name}, {_MINUTES:g} min of sound walking"
        alarms = list(filter(None, over_seeds(walk, range(seed, seed + _WORLDS), subject)))
        findings.at_most(f"{subject}: stops and warnings", len(alarms), 0)
        if alarms:
            findings.tables[subject] = [{"cause": alarm} for alarm in alarms]


def false_alarm(robot: Robot, seed: int, seconds: float) -> str:
    """The first stop or warning under abrupt, random commands, most of them past the limits."""
    random = np.random.default_rng([seed, 2])
    with closing(Chain(robot, seed)) as chain:
        while (time := chain.state.time) < seconds:
            excess = float(random.choice([0.0, 0.3, 10.0], p=[0.1, 0.2, 0.7]))
            manoeuvre = chain.manoeuvres[random.integers(len(chain.manoeuvres))]
            velocity = BodyVelocity(*(excess * part for part in manoeuvre))
            duration = random.uniform(0.2, 2.0) * math.sqrt(robot.size)
            chain.run(duration, velocity, lambda: chain.stopped() or chain.senses.warnings())
            if alarm := chain.gate.reason or "; ".join(chain.senses.warnings()):
                return f"world {seed}, after {time:.0f} s: {alarm}" + " (truly)" * chain.fallen()
    return ""


def bad_values_taken(robot: Robot, seed: int) -> list[str]:
    with closing(Chain(robot, seed, planar=True)) as chain:
        state, kit = chain.state, chain.kit

    def arm(**readings: Any) -> None:
        gate = Gate(robot, GateSettings.sized(robot.size))
        gate.step(replace(state, **readings))
        gate.arm()

    def fit(scale: float) -> None:
        offset = (0.03 * scale * robot.leg_length, 0.0)
        check_samples(kit, Samples(kit.name).plus(BodyVelocity(), offset))

    arm()  # Sound values must pass, or a refusal would prove nothing.
    fit(1.0)
    attempts: dict[str, Callable[[], None]] = {
        "joints in degrees": partial(arm, joints=np.degrees(state.joints).tolist()),
        "upside down": partial(arm, acceleration=(0.0, 0.0, -GRAVITY)),
        "offsets in mm": partial(fit, 1000.0),
    }
    return [name for name, attempt in attempts.items() if not _is_refused(attempt)]


def _is_refused(attempt: Callable[[], None]) -> bool:
    try:
        attempt()
    except (InputError, RobotError):
        return True
    return False
