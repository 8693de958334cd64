"""Finds ROS packages and their meshes, whether they are installed or only cloned."""

import os
from pathlib import Path


def package_folders(package: str, near: Path) -> list[Path]:
    """Where a ROS package may be: around the folder `near`, or in a sourced workspace."""
    around = [near, *near.parents]
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    candidates = [
        *(folder / package for folder in around),
        *(Path(prefix, "share", package) for prefix in prefixes),
        *(folder for folder in around if _is_package(folder, package)),
    ]
    return [folder for folder in candidates if folder.is_dir()]


def _is_package(folder: Path, package: str) -> bool:
    """A clone's folder need not have its package's name."""
    manifest = folder / "package.xml"
    return manifest.is_file() and f"<name>{package}</name>".encode() in manifest.read_bytes()


def find_mesh(address: str, near: Path) -> Path | None:
    if address.startswith("package://"):
        package, _, inside = address.removeprefix("package://").partition("/")
        # A description that was copied out of its package often keeps the old addresses.
        folders = (*package_folders(package, near), near, *near.parents)
        candidates = [folder / inside for folder in folders]
    else:
        candidates = [near / address.removeprefix("file://")]
    return next((file.resolve() for file in candidates if file.is_file()), None)
