"""Policies, bases and samples are stored alike: tied to a robot and to a gait."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from dog_model.errors import InputError
from dog_model.io.archive import ArchiveFormat
from dog_model.robot import Robot

Stored = TypeVar("Stored")


_KEYS = {"warp": "twist"}
"""The fields that are stored under another name."""


@dataclass(frozen=True)
class GaitFile(ArchiveFormat):
    """For a dataclass with a `gait`, whose other fields are arrays or numbers."""

    optional: tuple[str, ...] = ()
    """The fields that take their default where a file lacks them."""

    def save(self, file: Path, robot: Robot, stored: Any) -> None:
        fields = {name: getattr(stored, name) for name in self.required + self.optional}
        arrays = {_KEYS.get(n, n): np.asarray(v) for n, v in fields.items() if v is not None}
        self.write(file, robot, arrays, gait=stored.gait)

    def load(self, file: Path, robot: Robot, gait: str, build: Callable[..., Stored]) -> Stored:
        header, arrays = self.read(file, robot)
        if header.get("gait") != gait:
            raise InputError(f"{file}: made for the {header.get('gait')} gait, not the {gait} gait")
        try:
            keys = {name: _KEYS.get(name, name) for name in self.required + self.optional}
            numbers = {
                name: np.asarray_chkfinite(arrays[key], float)
                for name, key in keys.items()
                if key in arrays
            }
            return build(gait, **{n: a if a.ndim else float(a) for n, a in numbers.items()})
        except (ValueError, TypeError, AttributeError) as error:
            raise InputError(f"{file}: damaged {self.kind}: {error}") from None
