"""Records a robot's topics as they appear. The disk is written on a thread of its own."""

import inspect
import re
import time
from collections import deque
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from threading import Event, Thread
from typing import Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from dog_model.errors import InputError
from dog_model.io.rosbag.writer import BagWriter, Topic
from dog_ros.guest import Guest
from dog_ros.node import DogNode

TOPICS = (
    *("robot_state", "odom", "joint_states", "imu/data", "foot_contacts", "joint_commands"),
    *("cmd_vel", "body_pose", "joy", "goal_pose", "gait_velocity", "gait_status", "policy"),
    *("followed_path", "desired_path", "terrain", "elevation_map", "robot_description"),
    *("mode", "authority", "allowance", "driver_status"),
    *("/tf", "/tf_static", "/diagnostics", "/rosout"),
)
_LOOK_PERIOD = 0.2
"""For new topics, s."""
_FLUSH_PERIOD = 1.0
"""A kill loses no more than this, s."""


class Recorder:
    def __init__(self, host: DogNode, folder: Path, more: Sequence[str] = ()) -> None:
        try:
            self._waiting = {host.resolve_topic_name(name) for name in (*TOPICS, *more)}
        except Exception:  # rclpy's own error has no public name.
            raise InputError(f"one of {', '.join(more)} is no valid topic name") from None
        self.bag, self._folder, self._host = BagWriter(folder), folder, host
        self.failure: str | None = None
        """Why it no longer records."""
        self._queue: deque[tuple[Topic, int, bytes]] = deque()
        self._guest, self._ended = Guest(host, "recorder"), Event()
        self._look()
        self._timer = host.every(_LOOK_PERIOD, self._look)
        self._thread = Thread(target=self._work, name="recorder", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._timer.cancel()
        self._guest.close()
        self._ended.set()
        self._thread.join()
        if self.failure:
            raise InputError(self.failure)

    def _look(self) -> None:
        for name in list(self._waiting):
            if self._host.count_publishers(name) and (
                publishers := self._host.get_publishers_info_by_topic(name)
            ):
                self._waiting.remove(name)
                try:
                    self._subscribe(name, publishers)
                except (ImportError, StopIteration, AttributeError, OSError):
                    self._host.get_logger().warning(f"{name} is not recorded: its type is unknown")

    def _subscribe(self, name: str, publishers: list[Any]) -> None:
        kind, offered = publishers[0].topic_type, [each.qos_profile for each in publishers]
        latched = all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in offered)
        reliable = all(qos.reliability == ReliabilityPolicy.RELIABLE for qos in offered)
        qos = QoSProfile(
            depth=100,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        )
        topic = Topic(name, kind, _definition(kind), str(publishers[0].topic_type_hash), latched)

        def keep(data: bytes) -> None:
            if not self.failure:
                self._queue.append((topic, time.time_ns(), data))

        self._guest.node.create_subscription(_message_type(kind), name, keep, qos, raw=True)

    def _work(self) -> None:
        """A full disk ends the recording, but not the robot that it runs beside."""
        try:
            ended = False
            while not ended:
                ended = self._ended.wait(_FLUSH_PERIOD)
                for _ in range(len(self._queue)):
                    self.bag.write(*self._queue.popleft())
                self.bag.flush()
            self.bag.close()
        except (OSError, InputError) as error:
            self.failure = f"{self._folder}: the recording ended early: {error}"
            self._host.get_logger().error(self.failure)


def _message_type(name: str) -> Any:
    package, *_, short = name.split("/")
    return getattr(import_module(f"{package}.msg"), short)


def _definition(kind: str) -> str:
    """As rosbag2 stores it: the installed `.msg` file, then each that it uses."""
    names, texts = [kind.replace("/msg/", "/")], list[str]()
    for name in names:
        package, short = name.split("/")
        # The wheels have no ament index, but the same layout.
        prefixes = Path(inspect.getfile(import_module(package))).parents
        files = (prefix / "share" / package / "msg" / f"{short}.msg" for prefix in prefixes)
        text = next(filter(Path.is_file, files)).read_text("utf-8")
        texts.append(f"{'=' * 80}\nMSG: {name}\n{text}" if texts else text)
        used = re.findall(
            r"\w+/\w+", " ".join(_message_type(name).get_fields_and_field_types().values())
        )
        names += [each for each in dict.fromkeys(used) if each not in names]
    return "\n".join(texts)
