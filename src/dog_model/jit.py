"""Compiles inner loops with Numba, and keeps the result on disk."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import register_jitable

from dog_model import state
from dog_model.description import kinematics

Function = TypeVar("Function", bound=Callable[..., Any])

for _, _function in inspect.getmembers(kinematics, inspect.isfunction):
    if _function.__module__ in (kinematics.__name__, state.__name__):
        register_jitable(_function)

_sources = {Path(kinematics.__file__)}


def kernel(function: Function) -> Function:
    """Compiled at its first call. It releases the GIL, so planning never stalls other threads."""
    compiled = njit(cache=True, nogil=True, error_model="numpy")(function)
    # Numba notices a change to a kernel's own file only, not to the kernels that it calls.
    source = Path(inspect.getfile(function))
    _sources.add(source)
    changed = max(file.stat().st_mtime for file in _sources)
    cache = Path(str(compiled.stats.cache_path))
    for index in cache.glob(f"{source.stem}.{function.__name__}-*.nbi"):
        with suppress(OSError):
            if index.stat().st_mtime < changed:
                index.unlink()
    return cast(Function, compiled)
