"""The time and memory that `omnidog train` takes."""

import json
import tempfile

from dog_cli.bench.commands import run_command
from dog_cli.bench.findings import Findings

_MINUTES = {"mujoco": 5.0, "pybullet": 30.0}


def measure_training(engines: list[str], worlds: int) -> Findings:
    findings, rows = Findings(), []
    for engine in engines:
        with tempfile.TemporaryDirectory() as folder:
            options = ("--engine", engine, "--worlds", str(worlds), "--workers", "2", "--json")
            cost = run_command("train", "--out", f"{folder}/basis.npz", *options)
        failed = json.loads(cost.output)["failed_manoeuvres"]
        rows.append({"engine": engine, "seconds": cost.seconds, "failed manoeuvres": failed})
        scaled = "" if worlds == 100 else f", scaled up from {worlds} worlds"
        minutes = cost.seconds / 60 * 100 / worlds
        findings.at_most(f"{engine}: minutes for 100 x 100{scaled}", minutes, _MINUTES[engine])
        findings.at_most(f"{engine}: MB in the largest process", cost.megabytes, 1000)
    findings.tables[f"{worlds} worlds by 100 manoeuvres, on two workers"] = rows
    return findings
