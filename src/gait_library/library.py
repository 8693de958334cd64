"""The gait library: recorded runs, the ranker that they taught, and a memory of their steps."""

import hashlib
import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from dog_model.archive import ArchiveFormat, Arrays
from dog_model.errors import InputError
from dog_model.robot import Robot
from gait_library.features import Features
from gait_library.lessons import Lessons, memories_of
from gait_library.plan import Floats, Plan
from gait_library.ranker import SIZE, Ranker
from gait_library.recall import KEY, Recall, key_of, local
from gait_library.records import RUN_ARRAYS, Run, Scene, pack_runs, unpack_runs
from gait_library.settings import PlannerSettings
from gait_library.stepping import Track, Turn
from gait_library.terrain import Terrain

SHIPPED = Path(__file__).parent / "data" / "littledog.npz"

_STORED = (*RUN_ARRAYS, "lengths", "memories")
LIBRARY_FILE = ArchiveFormat("gait library", 1, (*_STORED, "ranker"))
RECORD_FILE = ArchiveFormat("footstep record", 1, _STORED)

_RECALL_SCORE = 12.0
"""What a memory of exactly this situation adds to its foothold's score: enough to decide."""
_RECALL_REACH = 0.008
"""How near an option must lie to a remembered foothold, m at size 1."""


class Library:
    """One thread may record while others plan."""

    def __init__(
        self, robot: Robot, runs: Sequence[Run], memories: Features, ranker: Ranker
    ) -> None:
        self.robot, self.runs, self.memories, self.ranker = robot, list(runs), memories, ranker
        self.journal: Path | None = None
        """The folder that keeps each run recorded since the library was built, one to a file."""
        self._recalls = [Recall.of(memories)]
        self._built = len(memories)
        self._recorded: set[str] = set()
        self._lock = threading.Lock()

    @classmethod
    def build(
        cls, robot: Robot, runs: Sequence[Run], scenes: Iterable[Scene] | None = None
    ) -> "Library":
        """Learns from `runs`. `scenes` are the same runs, if the caller unpacks them itself."""
        settings = PlannerSettings.sized(robot.size)
        scenes = (run.scene(robot, settings) for run in runs) if scenes is None else scenes
        return cls.taught(robot, runs, Lessons.joined([Lessons.of(scene) for scene in scenes]))

    @classmethod
    def taught(cls, robot: Robot, runs: Sequence[Run], lessons: Lessons) -> "Library":
        ranker = Ranker.fit(lessons.features, lessons.counts, lessons.chosen)
        return cls(robot, runs, lessons.memories, ranker)

    @classmethod
    def load(cls, file: Path, robot: Robot) -> "Library":
        arrays = LIBRARY_FILE.read(file, robot)[1]
        ranker = arrays["ranker"]
        if ranker.shape != (SIZE,) or ranker.dtype != np.float32 or not np.isfinite(ranker).all():
            raise InputError(f"{file}: damaged gait library: its ranker is malformed")
        return cls(robot, *_contents(file, arrays), Ranker(ranker))

    def save(self, file: Path) -> None:
        arrays = {"memories": self.memories.astype(np.float16), "ranker": self.ranker.parameters}
        LIBRARY_FILE.write(file, self.robot, pack_runs(self.runs) | arrays)

    def keep_journal(self, folder: Path) -> None:
        """Takes in the runs that `folder` holds, and records new ones there."""
        self.journal = folder
        self._add(*read_journal(folder, self.robot))
        self._recorded = {file.stem.partition("-")[2] for file in folder.glob("*.npz")}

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
            file = self.journal / f"{time.time_ns():020d}-{digest}.npz"
            RECORD_FILE.write(file, self.robot, arrays | {"memories": memories})
            self._recorded.add(digest)
            self._add([run], [memories])
        return len(memories)

    def scores(
        self,
        terrain: Terrain,
        track: Track,
        feet: Floats,
        turn: Turn,
        options: Floats,
        features: Features,
    ) -> Features:
        """The ranker's scores, raised where a foot went when the situation was nearly the same."""
        scores = self.ranker.scores(features)
        key = key_of(terrain.model, terrain.grid, track, feet, turn)
        for recall in self._recalls:
            if proposals := recall.proposals(key):
                places = np.array(
                    [local(terrain.model, track, turn, x, y) for x, y in options[:, :2]]
                )
                for likeness, foothold in proposals:
                    misses = np.hypot(*(places - foothold).T)
                    scores[misses.argmin()] += (
                        _RECALL_SCORE * likeness * (misses.min() < _RECALL_REACH)
                    )
                break
        return scores

    def _add(self, runs: list[Run], memories: list[Features]) -> None:
        if runs:
            self.runs += runs
            self.memories = np.vstack([self.memories, *memories])
            # The journal has a small tree of its own, which is quick to build and is asked first.
            self._recalls = [Recall.of(self.memories[self._built :]), self._recalls[-1]]


def read_journal(folder: Path, robot: Robot) -> tuple[list[Run], list[Features]]:
    """Its runs and their memories, oldest first."""
    files = sorted(folder.glob("*.npz"))
    records = [_contents(file, RECORD_FILE.read(file, robot)[1]) for file in files]
    return [run for runs, _ in records for run in runs], [memories for _, memories in records]


def open_library(
    robot: Robot, file: Path | None = None, journal: Path | None = None
) -> Library | None:
    """The library of `file`, or the shipped one. None if that was made for another robot."""
    if (
        file is None
        and LIBRARY_FILE.read(SHIPPED, None)[0]["robot_fingerprint"] != robot.fingerprint
    ):
        return None
    library = Library.load(file or SHIPPED, robot)
    if journal is not None:
        library.keep_journal(journal)
    return library


def _contents(file: Path, arrays: Arrays) -> tuple[list[Run], Features]:
    try:
        runs, memories = unpack_runs(arrays), arrays["memories"].astype(np.float32)
        if memories.shape != (len(arrays["steps"]), KEY + 2) or not np.isfinite(memories).all():
            raise ValueError("its memories don't match its steps")
    except (ValueError, TypeError, IndexError) as error:
        raise InputError(f"{file}: damaged: {error}") from None
    return runs, memories
