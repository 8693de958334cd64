"""How quickly the balance recovers when a load is put on in mid-path."""

from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.bench.runner import first_seeds, over_seeds
from dog_cli.bench.trot.laps import adapted_policies
from dog_model.geometry.arrays import Array
from dog_model.geometry.shapes import circle
from dog_model.plant import TrueState
from dog_model.state import TICK, rotate
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.headless import walk_path
from dog_stack.runs.metrics import foot_hits, rms
from omni_gait.kit import Kit
from omni_gait.policies.policy import Policy

_MASS, _ARM = 0.3, 0.03
"""kg, and m from the centre of the body's top."""
_LOADING = 15.0
"""s from the start."""
_LAPS = 7
_WINDOWS = {"before": (-13, 0), "0 to 5 s after": (0, 5), "15 to 20 s after": (15, 20)}


def measure_payload(kit: Kit, seeds: int, workers: int | None, plot: Path | None) -> Findings:
    policies, _ = adapted_policies(kit, seeds, workers)
    findings, hits, falls = Findings(), {}, {}
    title = f"Foot hit RMSE (s) round a 300 g payload, seeds 1 to {seeds}"
    for label, frozen in (("learning", False), ("frozen", True)):
        work = partial(_loaded_run, kit, policies, frozen)
        runs = over_seeds(work, first_seeds(seeds), label, workers)
        hits[label] = np.hstack([swings for swings, _ in runs])
        errors = {name: _rmse(hits[label], *window) for name, window in _WINDOWS.items()}
        falls[label] = sum(fell for _, fell in runs)
        findings.add_row(title, {"balance": label, **errors, "falls": falls[label]})
    if plot:
        _draw(hits, plot)
    recovery = _rmse(hits["learning"], 15, 20) / _rmse(hits["learning"], -13, 0)
    findings.at_most("15 to 20 s after, over before", recovery, 1.5)
    findings.at_most("falls", falls["learning"], 0)
    return findings


def _loaded_run(kit: Kit, policies: list[Policy], frozen: bool, seed: int) -> tuple[Array, bool]:
    """Each swing's time from the loading and its lag; and whether the robot fell."""
    with closing(Simulator(kit.robot, "pybullet", seed)) as plant:

        def load(truth: TrueState) -> None:
            if abs(truth.time - _LOADING) < TICK / 2:  # Each world gets it on another side.
                plant.add_payload(_MASS, (*rotate(_ARM, 0, seed), kit.robot.body_box[1][2]))

        controller = Controller.of(kit, policies[seed - 1], frozen)
        run = walk_path(plant, controller, circle(1.0).repeated(_LAPS), load)
    times, lags = foot_hits(run.trace)
    return np.array([times - _LOADING, lags]), run.trace.fallen


def _rmse(hits: Array, start: float, end: float) -> float:
    return rms(hits[1, (start <= hits[0]) & (hits[0] < end)])


def _draw(hits: dict[str, Array], file: Path) -> None:
    from matplotlib.figure import Figure

    from dog_cli.reports.figures import save_figure

    figure = Figure(figsize=(7, 3), layout="constrained")
    axes, starts = figure.subplots(), np.arange(-13.0, 23.0)
    for label, swings in hits.items():
        axes.plot(starts + 0.5, [_rmse(swings, start, start + 1) for start in starts], label=label)
    axes.set(xlabel="time since the payload (s)", ylabel="foot hit RMSE (s)", ylim=(0, None))
    axes.legend()
    save_figure(file, figure)
