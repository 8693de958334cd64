"""`omnidog bench drivers`."""

import math
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from omnidog.action import Adapt
from std_srvs.srv import SetBool

from dog_cli.bench.faults.driver_faults import KNEE, Fault, driver_faults
from dog_cli.bench.findings import Findings
from dog_cli.bench.nodes.driver_rig import DriverRig, driver_rig
from dog_cli.bench.runner import run_cases
from dog_cli.nodes.laps import finish
from dog_model.errors import RobotError
from dog_model.geometry.shapes import CIRCLES
from dog_model.path import PlanarPath
from dog_ros.process import Process
from dog_sim_bridge.hardware.mock import FaultSettings
from dog_sim_bridge.nodes.connection import go2_messages
from dog_stack.runs.metrics import path_errors, rms

PARTS = ("walk", "faults", "kills")

_INTO_THE_LAP = 1.2
"""When a fault strikes, s."""
_SETTLING = 0.8
"""For a stopped robot to come to rest, s."""
_LATE = 1.5
"""How long past its bound a stop is still waited for, s."""


def measure_drivers(
    urdfs: Mapping[str, str], parts: Sequence[str], seed: int, adapt: float, workers: int
) -> Findings:
    """`urdfs` has the names of the ready parameter files; an empty URDF is LittleDog's."""
    trials = {name: partial(_measure, name, urdf, parts, adapt) for name, urdf in urdfs.items()}
    findings = Findings()
    for (each,) in run_cases(trials, [seed], "drivers", workers).values():
        findings.targets += each.targets
        for title, rows in each.tables.items():
            findings.tables.setdefault(title, []).extend(rows)
    return findings


def _measure(name: str, urdf: str, parts: Sequence[str], adapt: float, seed: int) -> Findings:
    findings, started = Findings().about(name), time.monotonic()
    together = [part for part in parts if part != "kills"]
    for chosen in filter(None, (together, ["kills"] * ("kills" in parts))):
        try:
            with (
                Process() as process,
                driver_rig(process, name, urdf, seed, "kills" in chosen) as rig,
            ):
                _Trial(findings, name, rig).run(chosen, adapt)
        except RobotError as error:
            findings.at_least(f"{' and '.join(chosen)} ran to the end ({error})", 0, 1)
    print(f"{name}: {time.monotonic() - started:.0f} s", file=sys.stderr)
    return findings


class _Trial:
    def __init__(self, findings: Findings, name: str, rig: DriverRig) -> None:
        self._findings, self._name, self._rig, self._client = findings, name, rig, rig.client
        self._radius = 0.5 * rig.robot.size

    def run(self, parts: Sequence[str], adapt: float) -> None:
        rig, findings = self._rig, self._findings.about(" and ".join(parts))
        if "walk" in parts:
            self._walk(adapt)
        if "faults" in parts:
            for fault in driver_faults(rig.link, rig.robot.sensors, rig.robot.joint_names[KNEE]):
                self._strike(fault)
        if "kills" in parts:
            for node in [node for node in rig.children if node != "mock_robot"]:
                self._kill(node)
        self._exit()
        findings.at_most("goals outside the limits", rig.excesses(), 0)
        findings.at_most("stops without a fault", rig.false_stops, 0)

    def _walk(self, adapt: float) -> None:
        rig, client, findings = self._rig, self._client, self._findings
        rig.complete(lambda: finish(client, client.send(Adapt, "adapt", duration=adapt)))
        for name, circle in CIRCLES.items():
            rig.complete(partial(self._lap, name, circle(self._radius)))
        findings.at_most("falls in adapt and the circles", bool(rig.falls), 0)
        if rig.link == "go2":
            commands = rig.recorder.record(go2_messages().LowCmd, "lowcmd", raw=True)
        self._set_off()
        if rig.link == "go2":
            rate = (len(commands) - 1) / (commands[-1][0] - commands[0][0])
            findings.at_least("commands (Hz, to the nearest 10)", round(rate, -1), 500)
        pressed = time.time()
        client.call(SetBool, "estop", data=True)
        client.pause(_SETTLING)
        findings.at_most("estop: a stop begins (ms)", 1000 * self._stopped_after(pressed), 20)
        findings.at_most("estop: it toppled", rig.toppled, 0)
        self._expect_limp("estop", rig.link == "go2")
        rig.recover()
        rig.disarm()
        client.pause(0.3)
        self._expect_limp("disarming", rig.link != "topics")
        rig.recover()

    def _lap(self, name: str, circle: PlanarPath) -> None:
        """Against the circle from where it truly stood, so the estimate's drift counts too."""
        rig = self._rig
        goal, meant = rig.from_here(circle), circle.placed(rig.true_pose)
        rig.truths.clear()
        finish(self._client, self._client.follow(goal))
        trace = rig.trace()
        errors = path_errors(meant, trace, rig.robot.size)
        row = {
            "driver": self._name,
            "path": name,
            "until it stands (s)": trace["t"][-1] - trace["t"][0],
            "distance (cm)": 100 * rms(errors.distance),
            "angle (rad)": rms(errors.angle),
            "end off by (cm)": 100 * math.dist(rig.true_pose[:2], meant.start[:2]),
        }
        self._findings.add_row("After adapt, without a localiser", row)

    def _strike(self, fault: Fault) -> None:
        rig, client, findings = self._rig, self._client, self._findings.about(fault.name)
        goal = self._set_off()
        rig.inject(**fault.settings)
        waiting = fault.seconds + _LATE * bool(fault.causes)
        if stopped := client.process.spin_until(lambda: rig.status.phase == "stopped", waiting):
            client.pause(_SETTLING)
        delay, reason = self._stopped_after(rig.injected_at), rig.status.reason
        rig.inject(**{name: FaultSettings.model_fields[name].default for name in fault.settings})
        client.pause(_SETTLING * (1 + fault.handled) * stopped)
        if fault.causes:
            named = any(cause in reason for cause in fault.causes)
            findings.at_most("stopped and named (s)", delay if named else math.inf, fault.seconds)
        else:
            findings.at_most("stops", stopped, 0)
        if not fault.handled:
            findings.at_most("it toppled", rig.toppled, 0)
        self._note(fault.name, reason)
        if stopped:
            if fault.limp or rig.link == "go2":
                self._expect_limp(fault.name, True)
            if fault.handled:
                rig.disarm()
            rig.recover()
        else:
            goal.cancel_goal_async()
            client.wait_for_mode("idle", "stopped")

    def _kill(self, node: str) -> None:
        rig, client = self._rig, self._client
        self._set_off()
        rig.children[node].kill()
        rig.children[node].start()
        client.pause(2.5)
        self._findings.at_most(f"{node} killed: it toppled", rig.toppled, 0)
        self._note(f"{node} killed and restarted", rig.status.reason)
        if node == "hardware_driver":
            client.wait(lambda: rig.status.phase == "disarmed", "the new driver", 20.0)
            rig.retry(rig.disarm)
        rig.retry(lambda: client.call(SetBool, "estop", data=True))
        client.pause(_SETTLING)
        rig.recover()

    def _exit(self) -> None:
        rig = self._rig
        self._set_off()
        rig.children["up" if "up" in rig.children else "hardware_driver"].interrupt()
        self._client.pause(2 * _SETTLING)
        self._findings.at_most("Ctrl-C: it toppled", rig.toppled, 0)
        self._expect_limp("Ctrl-C", rig.link != "topics")

    def _set_off(self) -> Any:
        """The goal's handle."""
        rig, client = self._rig, self._client

        def set_off() -> Any:
            goal = client.follow(rig.from_here(CIRCLES["circle-fixed"](self._radius)))
            client.pause(_INTO_THE_LAP)
            client.wait_for_mode("path")
            return goal

        goal = rig.complete(set_off)
        del rig.truths[:-1]
        return goal

    def _stopped_after(self, moment: float) -> float:
        """s; infinite if it didn't."""
        statuses = self._rig.statuses
        stops = (at for at, status in statuses if at > moment and status.phase == "stopped")
        return next(stops, math.inf) - moment

    def _expect_limp(self, after: str, expected: bool) -> None:
        state = "let go" if expected else "holding"
        self._findings.at_least(f"{after}: the servos are {state}", self._rig.limp == expected, 1)

    def _note(self, fault: str, reason: str) -> None:
        row = {"driver": self._name, "fault": fault, "stop": reason or "none"}
        self._findings.add_row("Faults in mid-stride", row)
