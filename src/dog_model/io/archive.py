"""The one format of everything omnidog stores: named arrays and a JSON header in an `.npz`."""

import io
import json
import math
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dog_model.errors import InputError
from dog_model.io.files import MEGABYTE, atomic_write, read_bytes
from dog_model.robot import Robot

MAX_BYTES = 1000 * MEGABYTE
"""The most that an archive may hold, packed or unpacked."""

Arrays = dict[str, NDArray[Any]]


def read_arrays(file: Path, max_bytes: int = MAX_BYTES) -> Arrays:
    """Every array of an `.npz` file. Nothing is unpickled."""
    content = io.BytesIO(read_bytes(file, max_bytes))
    try:
        with zipfile.ZipFile(content) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked <= max_bytes:
                return {
                    name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name))
                    for name in archive.namelist()
                }
    except Exception as error:  # Damage can surface in any of the decoders, each in its own way.
        raise InputError(f"{file}: truncated, or not an .npz file of arrays ({error})") from None
    raise InputError(f"{file}: unpacks to more than the limit of {max_bytes / MEGABYTE:g} MB")


def _kind_of(file: Path) -> str | None:
    """None unless it is one of omnidog's files, with its header whole."""
    try:
        with zipfile.ZipFile(file) as archive, archive.open("header.npy") as member:
            header = np.lib.format.read_array(io.BytesIO(member.read(MEGABYTE)))
        return str(json.loads(str(header))["kind"])
    except Exception:  # As in `read_arrays`.
        return None


def is_for(header: Mapping[str, Any], robot: Robot) -> bool:
    """Another computer may round a figure the other way, and so get another fingerprint."""
    figures = header.get("robot_figures", ())
    return bool(header["robot_fingerprint"] == robot.fingerprint) or (
        len(figures) == len(robot.figures) and math.dist(figures, robot.figures) < 1e-9
    )


@dataclass(frozen=True)
class ArchiveFormat:
    """One kind of stored file, tied to the robot that it was made for."""

    kind: str
    version: int
    required: tuple[str, ...]
    """The arrays that every such file holds."""

    def write(
        self, file: Path, robot: Robot, arrays: Mapping[str, NDArray[Any]], **details: Any
    ) -> None:
        """Store `arrays`, with `details` in the header. A file of another kind is kept."""
        if (kind := _kind_of(file)) not in (None, self.kind):
            raise InputError(f"{file}: holds a {kind}; give the {self.kind} another name")
        header = {
            "kind": self.kind,
            "format_version": self.version,
            "robot": robot.name,
            "robot_fingerprint": robot.fingerprint,
            "robot_figures": robot.figures,
            **details,
        }
        members: dict[str, Any] = {"header": np.array(json.dumps(header)), **arrays}
        with atomic_write(file) as stream:
            np.savez_compressed(stream, **members)

    def read(self, file: Path, robot: Robot | None) -> tuple[dict[str, Any], Arrays]:
        """The header and the arrays. With `robot` None, any robot's file is accepted."""
        arrays = read_arrays(file)
        try:
            header = json.loads(str(arrays.pop("header")))
            kind, version = header["kind"], int(header["format_version"])
            name, fingerprint = header["robot"], header["robot_fingerprint"]
            fits = robot is None or is_for(header, robot)
        except (KeyError, TypeError, ValueError):
            raise InputError(f"{file}: not an omnidog {self.kind} file") from None
        if kind != self.kind:
            raise InputError(f"{file}: holds a {kind}, not a {self.kind}")
        if version > self.version:
            raise InputError(
                f"{file}: format version {version} is newer than this omnidog's {self.version};"
                " upgrade omnidog"
            )
        if robot is not None and not fits:
            raise InputError(
                f"{file}: made for the robot {name} ({fingerprint}),"
                f" not for {robot.name} ({robot.fingerprint})"
            )
        if missing := [name for name in self.required if name not in arrays]:
            raise InputError(f"{file}: damaged {self.kind}: it lacks {', '.join(missing)}")
        return header, arrays
