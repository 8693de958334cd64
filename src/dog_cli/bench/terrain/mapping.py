"""`omnidog bench mapping`: what a new map costs the planners, and the memory of a long walk."""

import math
import mmap
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from dog_cli.bench.findings import Findings
from dog_cli.output import progress
from dog_model.height_map import HeightMap
from dog_model.io.files import MEGABYTE
from dog_model.robot import Robot, load_robot
from dog_model.state import Pose2D
from dog_sense.mapping.settings import MapperSettings
from dog_sim_bridge.simulation.camera import DepthCamera
from dog_sim_bridge.simulation.simulator import Simulator
from dog_stack.controller import Controller
from dog_stack.rough_ground import RoughGround
from dog_stack.workers import ChargedWorker
from gait_library.settings import CrawlSettings, PlannerSettings
from gait_library.terrain.generator import generate
from gait_library.terrain.preparation import prepare

_WAVELENGTH, _AMPLITUDE = 2.5, 0.01
"""Of the long walk's floor, m."""
_SETTLED = 0.2
"""The share of the long walk after which its memory must not grow."""


def measure_mapping(metres: float) -> Findings:
    findings = Findings()
    _updates(findings, load_robot())
    _long_walk(findings, load_robot(), metres)
    return findings


def _updates(findings: Findings, robot: Robot) -> None:
    """A map of the mapper's full size, of which more and more has changed."""
    mapper, settings = MapperSettings.sized(robot.size), PlannerSettings.of(robot)
    board = generate("rocks", 1).heights[::2, ::2]
    heights = np.resize(np.tile(board, (1, 6))[:, : mapper.cells], (mapper.cells, mapper.cells))
    ground = HeightMap(heights, (0.0, 0.0), (mapper.cell, mapper.cell))
    previous = prepare(robot, ground, settings)
    for side in (0, 10, 100, mapper.cells):
        changed = replace(ground, heights=heights.copy())
        changed.heights[:side, :side] += 0.01
        seconds = []
        for _ in range(5):
            began = time.process_time()
            prepare(robot, changed, settings, previous)
            seconds.append(time.process_time() - began)
        row = {"changed (%)": 100 * side**2 / heights.size, "time (ms)": 1e3 * median(seconds)}
        findings.add_row(f"Preparing the next map of {mapper.cells}² cells", row)


def _long_walk(findings: Findings, robot: Robot, metres: float) -> None:
    """A crawl over a gently rolling floor, to ten goals in turn."""
    x = np.arange(-1.0, metres + 2, 0.01)
    waves = _AMPLITUDE * np.sin(math.tau * x / _WAVELENGTH)
    ground = HeightMap(np.tile(waves, (31, 1)), (-1.0, -1.5), (0.01, 0.1))
    controller, camera = Controller(robot), DepthCamera(robot, 1, ground)
    controller.rough_ground = RoughGround(
        robot, {CrawlSettings.section: {"trot": False}}, ChargedWorker()
    )
    memory: list[float] = []
    with closing(Simulator(robot, "pybullet", 1, terrain=ground)) as plant:
        for goal in progress(np.linspace(0, metres, 11)[1:], "the long walk", 10):
            if not controller.failure:
                controller.cross(Pose2D(goal))
            while controller.busy:
                if frame := camera.step(plant.truth()):
                    controller.see(*frame)
                plant.write(controller.step(plant.read()))
            memory.append(_resident_megabytes())
        walked = plant.truth().position[0]
    settled = memory[round(_SETTLED * len(memory)) - 1]
    row = {"walked (m)": walked, "after a fifth (MB)": settled, "at the end (MB)": memory[-1]}
    findings.add_row("A long walk by camera", row | {"failure": controller.failure or "none"})
    findings.at_least("the long walk (m)", walked, metres - 0.2)
    gained = math.nan if controller.failure else 100 * (memory[-1] / settled - 1)
    findings.at_most("memory gained after its first fifth (%)", gained, 2)


def _resident_megabytes() -> float:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * mmap.PAGESIZE / MEGABYTE
