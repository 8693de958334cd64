"""The gait library: recorded runs, the ranker that they taught, and a memory of their steps."""

import hashlib
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dog_model.errors import InputError
from dog_model.geometry.arrays import Array
from dog_model.io.archive import Arrays, is_for
from dog_model.robot import Robot
from gait_library.learned.advisers import Advice
from gait_library.learned.examples import Examples, memories_of
from gait_library.learned.features import Features, describe
from gait_library.learned.library_files import (
    LIBRARY_FILE,
    RECORD_FILE,
    SHIPPED,
    Contents,
    check_room,
    read_contents,
    read_journal,
)
from gait_library.learned.options import NO_PROPOSALS
from gait_library.learned.ranker import SIZE, Ranker
from gait_library.learned.recall import Recall, key_of
from gait_library.learned.records import Run, Scene, pack_runs, scenes_of
from gait_library.plan import Plan
from gait_library.search.stepping import NextStep, Track
from gait_library.terrain.layers import Terrain

_RECALL_LEAD = 5.0
"""By how much a memory of exactly this situation outscores the ranker's favourite."""


class Library:
    """One thread may record while others plan."""

    def __init__(
        self, robot: Robot, runs: Sequence[Run], memories: Features, ranker: Ranker
    ) -> None:
        self.robot, self.runs, self.memories, self.ranker = robot, list(runs), memories, ranker
        self.journal: Path | None = None
        """The folder that keeps each run recorded since the library was built, one to a file."""
        self.skipped: list[str] = []
        """What is wrong with each record of the journal that was left out."""
        self._recalls = [Recall.of(memories)]
        self._built = len(memories)
        self._recorded: set[str] = set()
        self._lock = threading.Lock()

    @classmethod
    def build(cls, robot: Robot, runs: Sequence[Run]) -> "Library":
        if not runs:
            raise InputError("a library needs at least one run to learn from")
        examples = Examples.joined([Examples.of(scene) for scene in scenes_of(robot, runs)])
        ranker = Ranker.fit(examples.features, examples.counts, examples.chosen)
        return cls(robot, runs, examples.memories, ranker)

    @classmethod
    def load(cls, file: Path, robot: Robot) -> "Library":
        return cls.stored(file, robot, read_contents(LIBRARY_FILE, file, robot))

    @classmethod
    def stored(cls, file: Path, robot: Robot, contents: Contents) -> "Library":
        if contents.arrays["ranker"].shape != (SIZE,):
            raise InputError(f"{file}: damaged gait library: its ranker has the wrong size")
        ranker = Ranker(contents.arrays["ranker"].astype(np.float32))
        return cls(robot, contents.runs, contents.memories, ranker)

    def scenes(self) -> Iterator[Scene]:
        return scenes_of(self.robot, self.runs)

    def save(self, file: Path) -> None:
        arrays: Arrays = {
            "memories": self.memories.astype(np.float16),
            "ranker": self.ranker.parameters,
        }
        LIBRARY_FILE.write(file, self.robot, pack_runs(self.runs) | arrays)

    def keep_journal(self, folder: Path) -> None:
        """Takes in the runs that `folder` holds, and records new ones there."""
        self.journal = folder
        found = read_journal(folder, self.robot)
        self.skipped = [str(each) for each in found.values() if isinstance(each, InputError)]
        sound = {file: each for file, each in found.items() if isinstance(each, Contents)}
        records = sound.values()
        self._add([run for one in records for run in one.runs], [one.memories for one in records])
        self._recorded = {file.stem.partition("-")[2] for file in sound}

    def record(self, terrain: Terrain, plan: Plan) -> int:
        """Adds a plan's steps, and returns how many were new. They are on disk when it returns."""
        if self.journal is None:
            raise InputError("this library has no journal folder to record in")
        run = Run.of(terrain, plan)
        arrays = pack_runs([run])
        digest = hashlib.sha256(b"".join(map(np.ndarray.tobytes, arrays.values()))).hexdigest()[:16]
        memories = memories_of(run.on(terrain))
        with self._lock:
            if digest in self._recorded:
                return 0
            check_room(self.journal)
            file = self.journal / f"{time.time_ns():020d}-{digest}.npz"
            RECORD_FILE.write(file, self.robot, arrays | {"memories": memories})
            self._recorded.add(digest)
            self._add([run], [memories])
        return len(memories)

    def advise(self, terrain: Terrain, track: Track, feet: Array, step: NextStep) -> Advice:
        """The ranker's scores, raised where a foot went when the situation was nearly the same."""
        model, proposals = terrain.model, NO_PROPOSALS
        key = key_of(model, terrain.grid, track, feet, step)
        for recall in self._recalls:
            if remembered := recall.proposals(model, track, step, key):
                proposals = np.array(remembered)
                break
        options, features = describe(model, terrain.grid, track, feet, step, proposals)
        scores = self.ranker.scores(features)
        if len(proposals) and len(options):
            familiarity = np.array([option.familiarity for option in options])
            scores += familiarity * (scores.max() - scores + _RECALL_LEAD)
        return Advice(options, scores)

    def _add(self, runs: list[Run], memories: list[Features]) -> None:
        if runs:
            self.runs += runs
            self.memories = np.vstack([self.memories, *memories])
            # The journal has a small tree of its own, which is quick to build and is asked first.
            self._recalls = [Recall.of(self.memories[self._built :]), self._recalls[-1]]


def open_library(
    robot: Robot, file: Path | None = None, journal: Path | None = None
) -> Library | None:
    """The library of `file`, or the shipped one. None if that was made for another robot."""
    contents = read_contents(LIBRARY_FILE, file or SHIPPED, robot if file else None)
    if not is_for(contents.header, robot):
        return None
    library = Library.stored(file or SHIPPED, robot, contents)
    if journal is not None:
        library.keep_journal(journal)
    return library
