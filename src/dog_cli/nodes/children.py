"""Nodes in processes of their own, and records of when their messages were sent."""

import json
import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy

from dog_cli.bench.endurance import resident_megabytes
from dog_ros.client import Client

NAMESPACE = f"bench_{os.getpid()}"
"""Keeps a benchmark clear of any robot that runs on this machine."""

_DEEP = QoSProfile(depth=500, reliability=ReliabilityPolicy.BEST_EFFORT)


class Child:
    """A Python process. `close` ends it as Ctrl-C would."""

    def __init__(self, *arguments: str) -> None:
        self._command = [sys.executable, *arguments]
        self._log = TemporaryFile()  # noqa: SIM115
        self.start()

    @classmethod
    def node(cls, node_type: str, parameters: Mapping[str, Any], namespace: str) -> "Child":
        """Of a `module:class`."""
        arguments = ["--ros-args", "-r", f"__ns:=/{namespace}"]
        for name, value in parameters.items():
            arguments += ["-p", f"{name}:={json.dumps(value)}"]
        return cls("-c", f"from {node_type.partition(':')[0]} import main; main()", *arguments)

    @property
    def output(self) -> str:
        return os.pread(self._log.fileno(), 100_000, 0).decode(errors="replace")

    @property
    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    @property
    def megabytes(self) -> float:
        return resident_megabytes(self.process.pid)

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stdout=self._log, stderr=self._log)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(10)
        finally:
            self.kill()
            self._log.close()


def record_sent(
    client: Client, message_type: Any, topic: str, raw: bool = False
) -> list[tuple[float, Any]]:
    """Grows by each message, with the time, s, at which its publisher sent it."""
    sent: list[tuple[float, Any]] = []

    def note(message: Any, info: Mapping[str, Any]) -> None:
        sent.append((info["source_timestamp"] / 1e9, message))

    client.node.create_subscription(message_type, topic, note, _DEEP, raw=raw)
    return sent
