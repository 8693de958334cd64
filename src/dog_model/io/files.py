"""Reading users' files within limits, and writing files atomically."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from dog_model.errors import InputError

MEGABYTE = 1_000_000


def read_bytes(file: Path, max_bytes: int) -> bytes:
    """The file's content, or an `InputError` if it is missing, unreadable or too large."""
    try:
        with file.open("rb") as stream:
            content = stream.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    if len(content) > max_bytes:
        raise InputError(f"{file}: larger than the limit of {max_bytes / MEGABYTE:g} MB")
    return content


def check_writable(file: Path | None, *others: str | Path | None) -> None:
    """Refuses, before a long run, an output that can't be written or is one of `others`."""
    if file is None:
        return
    if any(other and Path(other).resolve() == file.resolve() for other in others):
        raise InputError(f"{file}: this command already uses that file; name another")
    nearest = next(folder for folder in file.absolute().parents if folder.exists())
    if file.is_dir():
        raise InputError(f"{file}: is a folder; name a file")
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"{file}: cannot be written, since {nearest} is not a writable folder")


@contextmanager
def atomic_write(file: Path) -> Iterator[BinaryIO]:
    """A stream that replaces `file` whole and durably, or not at all."""
    draft = file.with_name(f".{file.name}.{uuid.uuid4().hex}.part")
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
        folder = os.open(file.parent, os.O_RDONLY)
        os.fsync(folder)  # The rename itself must survive a power cut.
        os.close(folder)
    except OSError as error:
        raise InputError(f"{file}: cannot be written: {error.strerror}") from None
