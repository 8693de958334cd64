"""What omnidog needs of the ROS that it runs on."""

import os
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from dog_model.errors import InputError
from dog_model.io.ros_home import ros_home


def events_executor() -> Any:
    """Its class. The older executors spend most of a tick on waiting."""
    try:
        from rclpy.experimental import EventsExecutor
    except ImportError:
        distribution = os.environ.get("ROS_DISTRO", "unknown")
        raise InputError(
            f"this ROS 2 ({distribution}) is too old, since its rclpy has no events executor;"
            " use Jazzy with rclpy 7.1.6 or newer, or Kilted"
        ) from None
    return EventsExecutor


def logging_arguments() -> list[str]:
    """ROS fails to start if it can't write its log files, so then it logs to the terminal alone."""
    folder = Path(os.environ.get("ROS_LOG_DIR") or ros_home() / "log").expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return ["--ros-args", "--disable-external-lib-logs", "--"]
    return []
