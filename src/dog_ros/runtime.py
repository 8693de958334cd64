"""What omnidog needs of the ROS that it runs on."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from xml.etree import ElementTree

from dog_model.errors import InputError
from dog_model.io.ros_home import ros_home

_PROFILES = "FASTDDS_DEFAULT_PROFILES_FILE"
_NO_TYPES = "fastdds.type_propagation", "disabled"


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


def choose_dds_profile() -> None:
    """Call before ROS starts. A profile of the user's own is left in place."""
    if not os.environ.get("FASTRTPS_DEFAULT_PROFILES_FILE"):
        os.environ.setdefault(_PROFILES, str(Path(__file__).with_name("fastdds.xml")))


def require_no_type_objects() -> None:
    """Before sharing a topic with Cyclone DDS 0.10, which those of Fast DDS 3 would crash."""
    from rclpy.utilities import get_rmw_implementation_identifier

    if "fastrtps" not in get_rmw_implementation_identifier():
        return
    file = os.environ.get(_PROFILES, "")
    with suppress(OSError, ElementTree.ParseError):
        for each in ElementTree.parse(file).iterfind(".//{*}participant//{*}property"):
            if (each.findtext("{*}name"), each.findtext("{*}value")) == _NO_TYPES:
                return
    raise InputError(
        f"Fast DDS could crash the robot's software, unless the profile in {_PROFILES}"
        f" ({file or 'none'}) has the property {' = '.join(_NO_TYPES)}; add it, or name no profile"
    )
