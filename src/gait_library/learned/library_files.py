"""How a library is stored: one file that a build wrote, and a journal of the runs since.

The journal is a folder with a file for each run. Each appears whole or not at all.
"""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from dog_model.errors import InputError
from dog_model.io.archive import ArchiveFormat, Arrays
from dog_model.io.files import MEGABYTE
from dog_model.robot import Robot
from gait_library.learned.features import Features
from gait_library.learned.recall import KEY
from gait_library.learned.records import RUN_ARRAYS, Run, unpack_runs

SHIPPED = Path(__file__).parents[1] / "data" / "littledog.npz"
MAX_RECORDS = 1000
MAX_JOURNAL_BYTES = 100 * MEGABYTE

_STORED = (*RUN_ARRAYS, "lengths", "memories")
LIBRARY_FILE = ArchiveFormat("gait library", 1, (*_STORED, "ranker"))
RECORD_FILE = ArchiveFormat("footstep record", 1, _STORED)


class Contents(NamedTuple):
    header: dict[str, Any]
    arrays: Arrays
    runs: list[Run]
    memories: Features


def read_contents(kind: ArchiveFormat, file: Path, robot: Robot | None) -> Contents:
    header, arrays = kind.read(file, robot)
    try:
        runs, memories = unpack_runs(arrays), arrays["memories"].astype(np.float32)
        if not all(np.isfinite(arrays[name]).all() for name in kind.required):
            raise ValueError("it holds numbers that are not finite")
        if memories.shape != (len(arrays["steps"]), KEY + 2):
            raise ValueError("its memories don't match its steps")
        if not all(run.well_formed for run in runs):
            raise ValueError("a run is malformed")
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"{file}: damaged {kind.kind}: {error}") from None
    return Contents(header, arrays, runs, memories)


def read_journal(folder: Path, robot: Robot) -> dict[Path, Contents | InputError]:
    """Oldest first. One damaged record must not cost the others."""
    records: dict[Path, Contents | InputError] = {}
    for file in sorted(folder.glob("*.npz")):
        try:
            records[file] = read_contents(RECORD_FILE, file, robot)
        except InputError as error:
            records[file] = error
    return records


def check_room(folder: Path) -> None:
    """Every record is read at each start, and stays in memory."""
    sizes = [file.stat().st_size for file in folder.glob("*.npz")]
    if len(sizes) >= MAX_RECORDS or sum(sizes) >= MAX_JOURNAL_BYTES:
        raise InputError(
            f"{folder}: full, at {MAX_RECORDS} records or {MAX_JOURNAL_BYTES // MEGABYTE} MB;"
            " move them into a library with `omnidog library build --add`, then delete them"
        )


def read_runs(source: Path, robot: Robot) -> list[Run]:
    """Of a library file or a journal."""
    if source.is_dir():
        records = read_journal(source, robot).values()
        for fault in (each for each in records if isinstance(each, InputError)):
            raise fault
        return [run for each in records if isinstance(each, Contents) for run in each.runs]
    return read_contents(LIBRARY_FILE, source, robot).runs
