"""Named arrays and numbers that compiled code can change in place, and short vectors for it."""

from functools import cache
from typing import Any

import numpy as np

from dog_model.geometry.arrays import Array
from dog_model.jit import kernel
from dog_model.state import Vector3

Record = Any
"""A NumPy record."""
Boxed = Any
"""An array of one record. Python hands that to a kernel five times faster than the record."""


def record(**fields: Any) -> Record:
    """Of floats, with the shapes and the first values of `fields`."""
    layout = _layout(tuple((name, "f8", np.shape(value)) for name, value in fields.items()))
    return np.array([tuple(fields.values())], layout)[0]


def boxed(*records: Record) -> tuple[Boxed, ...]:
    return tuple(each.base for each in records)


@cache
def _layout(fields: tuple[tuple[str, str, tuple[int, ...]], ...]) -> np.dtype[np.void]:
    """At each call, Numba would compare a copy field by field with the one that it knows."""
    return np.dtype(list(fields))


@kernel
def triple(values: Array, first: int) -> Vector3:
    return values[first], values[first + 1], values[first + 2]


@kernel
def put(values: Array, first: int, vector: Vector3) -> None:
    values[first], values[first + 1], values[first + 2] = vector


@kernel
def plus(a: Vector3, b: Vector3, factor: float) -> Vector3:
    """a + factor · b."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@kernel
def dot(a: Vector3, b: Vector3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector3, b: Vector3) -> Vector3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def turned(matrix: Array, vector: Vector3) -> Vector3:
    """By a rotation matrix, given row by row as nine numbers."""
    x, y, z = vector
    return (
        matrix[0] * x + matrix[1] * y + matrix[2] * z,
        matrix[3] * x + matrix[4] * y + matrix[5] * z,
        matrix[6] * x + matrix[7] * y + matrix[8] * z,
    )
