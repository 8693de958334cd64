"""Reads ROS bags without ROS: rosbag2 in MCAP or SQLite, and ROS 1's."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dog_model.errors import InputError, from_extra
from dog_model.geometry.path_fitting import from_samples
from dog_model.io.files import MEGABYTE
from dog_model.io.message_fields import pose_from_message
from dog_model.path import MAX_POINTS, PlanarPath

ODOMETRY, PATH = "nav_msgs/msg/Odometry", "nav_msgs/msg/Path"
_SUFFIXES = (".mcap", ".db3", ".bag")
_LARGEST_RECORD = 1000 * MEGABYTE


class Entry(NamedTuple):
    topic: str
    type: str
    time: float
    """When it was recorded, s."""
    decode: Callable[[], Any]
    """Most messages are never looked at, and decoding is the slow part."""


def bag_and_topic(name: str) -> tuple[Path, str] | None:
    """Of `BAG` or `BAG:/topic`; None if that is no bag."""
    file, colon, topic = name.rpartition(":/")
    bag, topic = (Path(file), f"/{topic}") if colon else (Path(name), "")
    return (bag, topic) if bag.suffix.lower() in _SUFFIXES or os.path.isdir(bag) else None


def read_bag(bag: Path) -> Iterator[Entry]:
    """Of a bag's folder or one of its files. A recording that was cut short gives what it has."""
    with from_extra("bags"):
        import mcap  # noqa: F401
        from rosbags.typesys import Stores, get_typestore

    files = [f for f in bag.iterdir() if f.suffix in _SUFFIXES] if bag.is_dir() else [bag]
    if not (files and bag.exists()):
        raise InputError(f"{bag}: no bag is there; it needs a {' or '.join(_SUFFIXES)} file")
    types = get_typestore(Stores.LATEST)
    for file in sorted(files, key=lambda file: (len(file.name), file.name)):
        try:
            yield from (_mcap if file.suffix.lower() == ".mcap" else _other)(file, types)
        except OSError as error:
            raise InputError(f"{bag}: {error.strerror or 'damaged'}") from None
        except Exception as error:  # Damage can surface in any of the decoders.
            raise InputError(f"{bag}: damaged, or not a bag ({str(error)[:200]})") from None


def bag_path(bag: Path, topic: str = "") -> PlanarPath:
    """All of an Odometry topic, or a Path topic's last message. Odometry is taken by default."""
    found: dict[str, list[Entry]] = {}
    for entry in read_bag(bag):
        if entry.type in (ODOMETRY, PATH):
            entries = found.setdefault(entry.topic, [])
            entries[0 if entry.type == PATH else len(entries) :] = [entry]
            if len(entries) > MAX_POINTS:
                raise InputError(f"{entry.topic} has more than the limit of {MAX_POINTS} points")
    odometry = [name for name, entries in found.items() if entries[0].type == ODOMETRY]
    choices = [topic] if topic else odometry or list(found)
    if not found:
        raise InputError("it has no topic of the type nav_msgs/Odometry or nav_msgs/Path")
    if len(choices) > 1 or choices[0] not in found:
        raise InputError(f"choose a topic, as in {bag}:{min(found)}; it has {', '.join(found)}")
    messages = [entry.decode() for entry in found[choices[0]]]
    stamped = [each.pose for each in messages] if choices[0] in odometry else messages[0].poses
    poses = np.reshape([pose_from_message(each.pose) for each in stamped], (-1, 3))
    return from_samples(poses[:, :2], poses[:, 2])


def _mcap(file: Path, types: Any) -> Iterator[Entry]:
    """From front to back, since a recorder that was killed has written no index."""
    from mcap.records import Channel, Message, Schema
    from mcap.stream_reader import StreamReader

    schemas: dict[int, Schema] = {}
    channels: dict[int, Channel] = {}
    with file.open("rb") as stream:
        records = StreamReader(
            stream, validate_crcs=True, record_size_limit=_LARGEST_RECORD
        ).records
        try:
            for record in records:
                if isinstance(record, Schema):
                    schemas[record.id] = record
                elif isinstance(record, Channel):
                    channels[record.id] = record
                elif isinstance(record, Message):
                    channel = channels[record.channel_id]
                    if channel.message_encoding == "cdr" and channel.schema_id:
                        schema = schemas[channel.schema_id]
                        decode = _decoder(
                            types.deserialize_cdr, record.data, schema.name, types, schema.data
                        )
                        yield Entry(channel.topic, schema.name, record.log_time * 1e-9, decode)
        except Exception:  # At the very end, it is the record that was being written.
            if not channels or stream.read(1):
                raise


def _other(file: Path, types: Any) -> Iterator[Entry]:
    from rosbags.highlevel import AnyReader

    with AnyReader([file], default_typestore=types) as reader:
        read = reader.typestore.deserialize_cdr if reader.is2 else reader.typestore.deserialize_ros1
        for source, time, data in reader.messages():
            decode = _decoder(read, data, source.msgtype, reader.typestore)
            yield Entry(source.topic, source.msgtype, time * 1e-9, decode)


def _decoder(
    read: Callable[[bytes, str], Any], data: bytes, name: str, types: Any, definition: bytes = b""
) -> Callable[[], Any]:
    def decode() -> Any:
        try:
            if name not in types.fielddefs:
                from rosbags.typesys import get_types_from_msg

                found = get_types_from_msg(definition.decode(), name)
                types.register({key: found[key] for key in found.keys() - types.fielddefs.keys()})
            return read(data, name)
        except Exception:  # Neither the definition nor the data can be trusted.
            raise InputError(f"a message of the type {name} is damaged") from None

    return decode
