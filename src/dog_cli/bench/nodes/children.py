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

from dog_cli.bench.commands import peak_megabytes
from dog_ros.client import Client
from dog_ros.node import DogNode

NAMESPACE = f"bench_{os.getpid()}"
"""Keeps a benchmark clear of any robot that runs on this machine."""

_READING_PERIOD = 0.05
"""s."""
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
        return peak_megabytes(self.process.pid)

    def start(self) -> None:
        self.process = subprocess.Popen(self._command, stdout=self._log, stderr=self._log)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def interrupt(self) -> None:
        self.process.send_signal(signal.SIGINT)

    def close(self) -> None:
        self.interrupt()
        try:
            self.process.wait(10)
        finally:
            self.kill()
            self._log.close()


class SendTimes(DogNode):
    """Notes when each message was sent, by its publisher's clock, however late it is read.

    The events executor can't tell that, so this node stays out of it, and a timer reads for it.
    """

    def __init__(self, client: Client) -> None:
        node = client.node
        super().__init__("recorder", context=node.context, namespace=node.get_namespace())
        self._records: list[tuple[Any, list[tuple[float, Any]]]] = []
        node.every(_READING_PERIOD, self._read)

    def record(self, message_type: Any, topic: str, raw: bool = False) -> list[tuple[float, Any]]:
        """A list that grows by each message, after the time of its sending, s."""
        subscription = self.create_subscription(message_type, topic, lambda _: None, _DEEP, raw=raw)
        self._records.append((subscription, []))
        return self._records[-1][1]

    def _read(self) -> None:
        for source, sent in self._records:
            while taken := source.handle.take_message(source.msg_type, source.raw):
                sent.append((taken[1]["source_timestamp"] / 1e9, taken[0]))
