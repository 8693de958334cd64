"""A way into libraries that offer no hook of their own."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any


@contextmanager
def replaced(module: ModuleType, name: str, function: object) -> Iterator[Any]:
    """Puts `function` in place of the module's for a while, and gives the original."""
    original = getattr(module, name)
    setattr(module, name, function)
    try:
        yield original
    finally:
        setattr(module, name, original)
