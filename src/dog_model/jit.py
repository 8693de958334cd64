"""Compiles inner loops with Numba, and keeps the result on disk."""

import ast
import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.extending import register_jitable

from dog_model import state
from dog_model.description import kinematics

Function = TypeVar("Function", bound=Callable[..., Any])

_compiled_modules = {kinematics.__name__, state.__name__}
"""Those with functions that a kernel may call."""

for _module in (kinematics, state):
    for _, _function in inspect.getmembers(_module, inspect.isfunction):
        if _function.__module__ == _module.__name__:
            register_jitable(_function)


def kernel(function: Function) -> Function:
    """Compiled at its first call. It releases the GIL, so planning never stalls other threads."""
    _compiled_modules.add(function.__module__)
    compiled: Any = njit(nogil=True, error_model="numpy")(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


class _Cache(FunctionCache):
    """Numba's own notices a change to a kernel's file only, not to the kernels that it calls."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        stamp = _fingerprint(function.__module__)
        self._cache_file = _Index(self.cache_path, self._impl.filename_base, stamp)  # type: ignore[no-untyped-call]


class _Index(IndexDataCacheFile):
    def _load_index(self) -> Any:
        """Numba reads a stale index before its stamp, and that may name a class which is gone."""
        try:
            return super()._load_index()  # type: ignore[no-untyped-call]
        except (AttributeError, ImportError):
            return {}


@cache
def _fingerprint(module: str) -> bytes:
    """Of its source, and of each source from which it takes a kernel or a CONSTANT."""
    source = Path(inspect.getfile(sys.modules[module])).read_bytes()
    digest = hashlib.sha256(source)
    for line in ast.parse(source).body if module in _compiled_modules else ():
        if isinstance(line, ast.ImportFrom) and line.module:
            names = [alias.name for alias in line.names]
            used = {line.module, *(f"{line.module}.{name}" for name in names)} & _compiled_modules
            if any(map(str.isupper, names)) and hasattr(sys.modules[line.module], "__file__"):
                used.add(line.module)
            digest.update(b"".join(map(_fingerprint, sorted(used))))
    return digest.digest()
