"""Writes a rosbag2 in MCAP that is whole after every flush, and so after a kill."""

import errno
import io
import os
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from dog_model.errors import InputError, from_extra
from dog_model.io.files import atomic_write


class Topic(NamedTuple):
    name: str
    type: str
    definition: str
    """The `.msg` text, followed by those that it uses."""
    type_hash: str
    latched: bool


class BagWriter:
    def __init__(self, folder: Path) -> None:
        with from_extra("bags"):
            from mcap.writer import Writer

        if os.path.lexists(folder):
            raise InputError(f"{folder}: exists already; name a new folder for the bag")
        self.counts: Counter[Topic] = Counter()
        self._folder, self._name = folder, f"{folder.name}_0.mcap"
        try:
            folder.mkdir(parents=True)
            self._file = _AlwaysEnded(folder / self._name)
        except OSError as error:
            raise InputError(f"{folder}: cannot be written: {error.strerror}") from None
        self._writer = Writer(self._file)
        self._writer.start("ros2", "omnidog")
        self._channels: dict[Topic, int] = {}
        self._first = self._last = 0
        self.flush()

    def write(self, topic: Topic, nanoseconds: int, data: bytes) -> None:
        if topic not in self._channels:
            schema = self._writer.register_schema(topic.type, "ros2msg", topic.definition.encode())
            offered = {"offered_qos_profiles": yaml.safe_dump(_qos(topic))}
            self._channels[topic] = self._writer.register_channel(
                topic.name, "cdr", schema, offered
            )
        self._writer.add_message(self._channels[topic], nanoseconds, data, nanoseconds)
        self.counts[topic] += 1
        self._first = min(self._first or nanoseconds, nanoseconds)
        self._last = max(self._last, nanoseconds)

    def flush(self) -> None:
        self._writer.flush()
        self._describe()

    def close(self) -> None:
        self._writer.finish()
        self._file.end()
        self._describe()

    def _describe(self) -> None:
        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": self._first},
                "duration": {"nanoseconds": self._last - self._first},
                "message_count": self.counts.total(),
            }

        topics = [
            {
                "topic_metadata": {
                    "name": topic.name,
                    "type": topic.type,
                    "serialization_format": "cdr",
                    "offered_qos_profiles": _qos(topic),
                    "type_description_hash": topic.type_hash,
                },
                "message_count": count,
            }
            for topic, count in self.counts.items()
        ]
        information = {
            "version": 9,
            "storage_identifier": "mcap",
            **extent(),
            "topics_with_message_count": topics,
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._name],
            "files": [{"path": self._name, **extent()}],
            "custom_data": None,
            "ros_distro": os.environ.get("ROS_DISTRO", "kilted"),
        }
        with atomic_write(self._folder / "metadata.yaml") as stream:
            document = {"rosbag2_bagfile_information": information}
            yaml.dump(document, stream, yaml.CSafeDumper, encoding="utf-8", sort_keys=False)


class _AlwaysEnded(io.BytesIO):
    """Each flush writes what is new and an ending, in one call, over the ending before."""

    def __init__(self, file: Path) -> None:
        from mcap.data_stream import RecordBuilder
        from mcap.records import DataEnd, Footer
        from mcap.writer import MCAP0_MAGIC

        super().__init__()
        self._descriptor, self._written = os.open(file, os.O_WRONLY | os.O_CREAT, 0o666), 0
        DataEnd(0).write(ending := RecordBuilder())
        Footer(0, 0, 0).write(ending)
        self._ending = bytes(ending.end() + MCAP0_MAGIC)

    def tell(self) -> int:
        return self._written + super().tell()

    def flush(self) -> None:
        new = self.getvalue()
        whole = new + self._ending
        if os.pwrite(self._descriptor, whole, self._written) < len(whole):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        self._written += len(new)
        self.seek(0)
        self.truncate()

    def end(self) -> None:
        """After the writer's own ending, which has the index."""
        self._ending = b""
        self.flush()
        os.fsync(self._descriptor)
        os.close(self._descriptor)


def _qos(topic: Topic) -> list[dict[str, Any]]:
    never = {"sec": 9223372036, "nsec": 854775807}
    return [
        {
            "history": "keep_last",
            "depth": 10,
            "reliability": "reliable",
            "durability": "transient_local" if topic.latched else "volatile",
            **{name: dict(never) for name in ("deadline", "lifespan", "liveliness_lease_duration")},
            "liveliness": "automatic",
            "avoid_ros_namespace_conventions": False,
        }
    ]
