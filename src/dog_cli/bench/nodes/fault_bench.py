"""`omnidog bench faults`."""

import math
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from geometry_msgs.msg import PoseStamped
from omnidog import msg
from omnidog.action import Adapt
from omnidog.srv import FitPolicy
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

from dog_cli.bench.faults.safety import measure_false_stops, measure_safety
from dog_cli.bench.findings import Findings
from dog_cli.bench.nodes.rig import Rig, mock_rig
from dog_cli.bench.robots import benchmark_robots
from dog_cli.bench.trot.endurance import measure_soak
from dog_cli.nodes.laps import finish
from dog_model.errors import RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_ros.messages import xyz
from dog_ros.process import Process
from dog_ros.qos import LATCHED
from dog_stack.runs.metrics import rms
from omni_gait.policies.policy import Policy

_LAPS = 20
_INTO_THE_LAP = 2.0
"""When a fault strikes, s. By then the robot walks sideways, which is when it tips most easily."""

_SETTLING = 1.0
"""A robot still rocks for a moment after its last step, s."""


def measure_faults(part: str | None, seed: int, go1: Path | None = None) -> Findings:
    findings, robots = Findings(), benchmark_robots(go1)
    parts: dict[str, Callable[[], None]] = {
        "adapt": partial(_with_rig, _adapt, findings, seed),
        "link": partial(_with_rig, _poor_link, findings, seed),
        "kills": partial(_with_rig, _kills, findings, seed, apart=True),
        "faults": partial(_with_rig, _faults, findings, seed),
        "pair": partial(_with_rig, partial(_pair, seed=seed + 1), findings, seed),
    }
    with ThreadPoolExecutor() as pool:  # The soak needs no real time, so it takes the other core.
        soak = pool.submit(measure_soak, seed) if part in (None, "soak") else None
        _run(findings, {name: run for name, run in parts.items() if part in (None, name)})
        findings.targets += soak.result() if soak else []
    headless: dict[str, Callable[[], None]] = {  # These take every core, so they run last.
        "safety": partial(measure_safety, findings, robots, seed),
        "sound": partial(measure_false_stops, findings, robots, seed),
    }
    _run(findings, {name: run for name, run in headless.items() if part in (None, name)})
    return findings


def _run(findings: Findings, parts: dict[str, Callable[[], None]]) -> None:
    for name, run in parts.items():
        started = time.monotonic()
        try:
            run()
        except RobotError as error:
            findings.at_least(f"{name}: ran to its end ({error})", 0, 1)
        print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)


def _with_rig(
    measure: Callable[[Findings, Rig], str], findings: Findings, seed: int, apart: bool = False
) -> None:
    with Process() as process, mock_rig(process, seed, apart) as rig:
        name = measure(findings, rig)
        findings.at_most(f"{name}: fell", int(bool(rig.falls)), 0)
        findings.at_most(f"{name}: commands outside the limits", rig.excesses(), 0)
        findings.at_most(f"{name}: stops without a fault", rig.false_stops, 0)


def _adapt(findings: Findings, rig: Rig) -> str:
    rig.complete(lambda: finish(rig.client, rig.client.send(Adapt, "adapt")))
    rig.recover()
    for name, circle in CIRCLES.items():
        errors = rig.complete(partial(rig.lap, circle()))
        distance = 100 * rms(errors.distance)
        findings.add_row(
            "Through the hardware driver, after adapt",
            {
                "path": name,
                "lap (s)": errors.time[-1],
                "distance (cm)": distance,
                "angle (rad)": rms(errors.angle),
            },
        )
        findings.at_most(f"{name} after adapt: distance (cm)", distance, 1)
    return "adapt and the circles"


def _poor_link(findings: Findings, rig: Rig) -> str:
    rig.inject(loss=0.05, jitter=0.03)
    distances, memory = [], []
    for circle in islice(cycle(CIRCLES.values()), _LAPS):
        distances.append(100 * rms(rig.complete(partial(rig.lap, circle())).distance))
        memory.append(rig.children["up"].megabytes)
    name = "5 % loss and 30 ms of jitter"
    findings.tables[name] = [{"laps": len(distances), "worst distance (cm)": max(distances)}]
    growth = memory[-1] - memory[0]
    findings.at_most(f"{name}: omnidog up's memory growth (MB)", growth, 2)
    return name


def _kills(findings: Findings, rig: Rig) -> str:
    client, robot = rig.client, rig.client.node.robot
    samples = [msg.BalanceSample(manoeuvre=[0.0] * 3, offset=[0.0] * 2)]
    policies = client.record(msg.Policy, "policy", LATCHED)
    client.call(FitPolicy, "fit_policy", samples=samples)
    client.pause(0.2)
    kept = policies[-1]

    def restart(name: str) -> None:
        rig.children[name].kill()
        rig.children[name].start()
        client.pause(2.5)

    for name in [name for name in rig.children if name != "mock_robot"]:
        _strike(findings, rig, f"{name} killed and restarted", partial(restart, name))
    files = [Policy.load(file, robot, "default") for file in rig.folder.glob("*.npz")]
    lost = len(files) != 1 or len(policies) < 3 or policies[-1] != kept
    findings.at_most("nodes killed: the fitted policy was lost", int(lost), 0)
    return "nodes killed"


def _faults(findings: Findings, rig: Rig) -> str:
    client, delays = rig.client, {}
    joints = rig.recorder.record(JointState, "hw/joint_states", raw=True)
    poses = rig.recorder.record(PoseStamped, "hw/pose", raw=True)

    def silence(name: str, stream: list[tuple[float, Any]], fault: str, on: Any, off: Any) -> None:
        rig.inject(**{fault: on})
        client.pause(1.0)
        delays[name] = rig.stop_began(stream[-1][0]) - stream[-1][0]
        rig.inject(**{fault: off})

    def passing(seconds: float, fault: str, on: Any, off: Any) -> None:
        rig.inject(**{fault: on})
        client.pause(seconds)
        rig.inject(**{fault: off})

    def estop() -> None:
        pressed = time.time()
        client.call(SetBool, "estop", data=True)
        client.pause(0.5)
        delays["estop"] = rig.stop_began(pressed) - pressed

    faults: dict[str, Callable[[], None]] = {
        "estop": estop,
        "a 1 s blackout": partial(silence, "a blackout", joints, "loss", 1.0, 0.0),
        "lost motion capture": partial(
            silence, "lost motion capture", poses, "pose_lost", True, False
        ),
        "a jump in pose": partial(passing, 0.5, "pose_shift", 0.3, 0.0),
        "a stuck foot sensor": partial(passing, 4.0, "stuck_foot", "fl", ""),
        "a clock that jumps back": partial(passing, 1.0, "clock_shift", -3600.0, -3600.0),
        "0.2 of real time": partial(passing, 6.0, "real_time_factor", 0.2, 1.0),
    }
    for name, fault in faults.items():
        _strike(findings, rig, name, fault)
    for name, delay in delays.items():
        bound = 20 if name == "estop" else 100
        findings.at_most(f"{name}: a stop begins (ms)", 1000 * delay, bound)
    return "faults"


def _strike(findings: Findings, rig: Rig, name: str, fault: Callable[[], None]) -> None:
    """In mid-stride. Afterwards the robot must walk back to the origin."""

    def set_off() -> None:
        rig.client.follow(CIRCLES["circle-fixed"]())
        rig.client.pause(_INTO_THE_LAP)
        rig.client.wait_for_mode("path")

    rig.complete(set_off)
    fault()
    rig.client.pause(0.3)
    status = rig.statuses[-1][1]
    findings.add_row(
        "Faults in mid-stride",
        {"fault": name, "mode": rig.client.mode, "reason": status.reason, "fell": bool(rig.falls)},
    )
    rig.recover()


def _pair(findings: Findings, first: Rig, seed: int) -> str:
    """One robot laps, is left alone by its neighbour's stop, and leaves its neighbour standing."""
    with mock_rig(first.client.process, seed, name="other") as second:
        second.client.pause(_SETTLING)
        place = xyz(second.truths[-1].pose.position)
        lap = first.client.follow(CIRCLES["circle-tangent"]())
        first.client.pause(_INTO_THE_LAP)
        moved = math.dist(place, xyz(second.truths[-1].pose.position))
        second.client.follow(CIRCLES["circle-spin"]())
        second.client.pause(_INTO_THE_LAP)
        second.client.call(SetBool, "estop", data=True)
        failed = bool(first.client.outcome(lap).result.error_msg)
    findings.at_most("two robots: the idle one moved (mm)", 1000 * moved, 1)
    findings.at_most("two robots: one's estop ended the other's lap", int(failed), 0)
    return "two robots"
