"""The true state of a run, tick by tick."""

from array import array
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.io.files import atomic_write
from dog_model.plant import TrueState
from dog_model.state import LEGS

STATE_COLUMNS = ("t", "x", "y", "z", "roll", "pitch", "yaw", *(f"contact_{leg}" for leg in LEGS))
JOINT_COLUMNS = tuple(f"{leg}_{joint}" for leg in LEGS for joint in ("roll", "pitch", "knee"))


class Trace:
    """Columns by name: `trace["x"]`, or `trace["x", "y"]` for an (n, 2) array. SI units."""

    def __init__(self, extra_columns: Sequence[str] = ()) -> None:
        self.columns = (*STATE_COLUMNS, *JOINT_COLUMNS, *extra_columns)
        self.fallen = False
        self._values = array("d")
        self._start: float | None = None

    def append(self, truth: TrueState, *extra: float) -> None:
        """Time is counted from the first sample."""
        if self._start is None:
            self._start = truth.time
        self.fallen |= truth.fallen
        self._values.append(truth.time - self._start)
        self._values.extend((*truth.position, *truth.rpy, *truth.contacts, *truth.joints, *extra))

    def __len__(self) -> int:
        return len(self._values) // len(self.columns)

    def __getitem__(self, names: str | tuple[str, ...]) -> Array:
        table = np.frombuffer(self._values).reshape(-1, len(self.columns))
        if isinstance(names, str):
            return table[:, self.columns.index(names)].copy()
        return table[:, [self.columns.index(name) for name in names]]

    def save(self, file: Path) -> None:
        """As CSV."""
        with atomic_write(file) as stream:
            header = ",".join(self.columns)
            np.savetxt(stream, self[self.columns], "%.12g", ",", header=header, comments="")
