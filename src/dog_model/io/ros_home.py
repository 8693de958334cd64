"""Where a robot's nodes keep what they learn."""

import os
from pathlib import Path


def ros_home() -> Path:
    return Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()


def robot_folder(folder: str, namespace: str) -> Path:
    """An empty `folder` means the namespace's own, under ROS's home."""
    return Path(folder or ros_home() / "omnidog" / namespace.strip("/")).expanduser()
