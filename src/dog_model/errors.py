"""The two ways in which a request fails."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module


class InputError(ValueError):
    """The request was wrong. The message names the file, the place and the cause."""


class RobotError(RuntimeError):
    """The request was sound, but the robot or the planner could not carry it out."""


class NoControlError(RobotError):
    """The robot is not there to be moved, or the supervisor refused it or took it away."""


@contextmanager
def naming(source: object) -> Iterator[None]:
    """Puts a file's name, or a place, before the message of an `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {str(error).removeprefix(f'{source}: ')}") from None


@contextmanager
def exit_on_failure() -> Iterator[None]:
    """Round a whole program: one message, no traceback, and the exit status 2 or 1."""
    try:
        yield
    except (InputError, RobotError) as error:
        print(f"omnidog: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)


def require_extra(extra: str, *packages: str) -> None:
    """Refuses before a long job that would import them only near its end."""
    with from_extra(extra):
        for package in packages:
            import_module(package)


@contextmanager
def from_extra(extra: str) -> Iterator[None]:
    """Round the imports of libraries that only one of omnidog's extras installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f'this needs the package {error.name}: in omnidog\'s checkout, pip install ".[{extra}]"'
        ) from None
