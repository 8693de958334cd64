"""The time and memory of whole processes, as a user's shell would see them."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from dog_model.errors import RobotError


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """The peak resident memory of the largest process, workers included."""
    output: str


def run_command(*arguments: str) -> Cost:
    """`omnidog` with these arguments."""
    return run_python("-m", "dog_cli", *arguments)


def run_python(*arguments: str) -> Cost:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as messages:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=messages)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - started, status
        output.seek(0)
        messages.seek(0)
        if status:
            raise RobotError(f"`{' '.join(arguments)}` failed: {messages.read()[-500:]}")
        return Cost(seconds, usage.ru_maxrss / 1024, output.read())


def peak_megabytes(pid: int | str = "self") -> float:
    """Of a running process's resident memory."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024
